; RUN: opt -S %s -o %t.ll
; RUN: %opt -passes='fplicm<min-gain=0.1>' -S %s | diff - %t.ll
; RUN: %opt -passes='fplicm<min-gain=0.1>' -pass-remarks=fplicm -pass-remarks-missed=fplicm \
; RUN:   -disable-output %s 2>&1 | FileCheck %s

target datalayout = "n32:64"

@j = global i32 1
declare i1 @test(i32) memory(inaccessiblemem: readwrite)
declare void @unknown()
declare void @barrier() convergent memory(none)
declare i32 @setjmp(ptr) returns_twice
declare double @exp(double) memory(errnomem: write) nounwind willreturn
declare void @llvm.experimental.noalias.scope.decl(metadata)

; CHECK: load{{.*}} not hoisted: call unknown on the frequent path may write
define void @dont_cross_a_call() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = sdiv i32 -2147483648, %j
  call void @unknown()
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: load{{.*}} not hoisted: store{{.*}} on the frequent path may write
define void @dont_cross_an_alias(ptr %p) {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = sdiv i32 -2147483648, %j
  store i8 1, ptr %p
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: load{{.*}} not hoisted: fence on the frequent path may write
define void @dont_cross_a_fence() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = sdiv i32 -2147483648, %j
  fence acquire
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: load{{.*}} not hoisted: store{{.*}} on the frequent path may write
define void @dont_trust_scopes_across_iterations(ptr %p) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  %v = load i32, ptr @j, !alias.scope !1
  store i32 1, ptr %p, !noalias !1
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: call exp not hoisted: store{{.*}} on the frequent path may observe or change errno
define void @dont_hide_errno(ptr %errno) {
entry:
  br label %loop
loop:
  %d = phi double [ 9.0, %entry ], [ %next, %latch ]
  store i32 0, ptr %errno
  %e = call double @exp(double %d)
  %v = add i32 0, 0
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  br label %latch
latch:
  %next = phi double [ %d, %loop ], [ 1.0, %rare ]
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: loop not changed: no value changes only on its rare paths
define void @dont_move_volatile() {
entry:
  br label %loop
loop:
  %v = load volatile i32, ptr @j
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: loop not changed: no value changes only on its rare paths
define void @dont_move_atomic() {
entry:
  br label %loop
loop:
  %v = load atomic i32, ptr @j monotonic, align 4
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: no repair in place is safe and pays, and the frequent path cannot be duplicated
define void @dont_copy_convergent() {
entry:
  br label %loop
loop:
  %d = phi i32 [ 9, %entry ], [ %next, %latch ]
  %v = udiv i32 9, %d
  call void @barrier()
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  br label %latch
latch:
  %next = phi i32 [ %d, %loop ], [ 0, %rare ]
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: the frequent path cannot be duplicated
define void @dont_copy_assembly() {
entry:
  br label %loop
loop:
  %d = phi i32 [ 9, %entry ], [ %next, %latch ]
  %v = udiv i32 9, %d
  call void asm sideeffect "label:", ""()
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  br label %latch
latch:
  %next = phi i32 [ %d, %loop ], [ 0, %rare ]
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: the function is optimised for size
define void @dont_grow_small_code() optsize {
entry:
  br label %loop
loop:
  %d = phi i32 [ 9, %entry ], [ %next, %latch ]
  %v = udiv i32 9, %d
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  br label %latch
latch:
  %next = phi i32 [ %d, %loop ], [ 0, %rare ]
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: hoisting would save 1.00 and spend 0.01 per iteration, and must gain 4.
define void @dont_copy_for_little() {
entry:
  br label %loop
loop:
  %d = phi i32 [ 9, %entry ], [ %next, %latch ]
  %v = add i32 9, %d
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  br label %latch
latch:
  %next = phi i32 [ %d, %loop ], [ 0, %rare ]
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; A longjmp would bring back a stale register.
; CHECK: calls setjmp
define void @dont_cache_across_setjmp() {
entry:
  call i32 @setjmp(ptr null)
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = sdiv i32 -2147483648, %j
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: is a coroutine
define void @dont_cache_in_coroutine() presplitcoroutine {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = sdiv i32 -2147483648, %j
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK: a pragma asks for another transform
define void @dont_defeat_a_pragma() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = sdiv i32 -2147483648, %j
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0, !llvm.loop !4
exit:
  ret void
}

; CHECK: the profile says that it never ran
define void @dont_change_cold_code() !prof !{!"function_entry_count", i64 0} {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %c = call i1 @test(i32 %j)
  br i1 %c, label %rare, label %loop
rare:
  store i32 0, ptr @j
  br label %loop
}

; CHECK: srem on the frequent path waits for its own result
define void @dont_lengthen_a_recurrence(i64 %first) {
entry:
  br label %loop
loop:
  %d = phi i64 [ %first, %entry ], [ %d, %loop ], [ 7, %rare ]
  %x = phi i64 [ 1, %entry ], [ %rest, %loop ], [ %rest, %rare ]
  %product = mul i64 %x, 31
  %rest = srem i64 %product, %d
  %c = call i1 @test(i32 0)
  br i1 %c, label %rare, label %loop, !prof !0
rare:
  br label %loop
}

!0 = !{!"branch_weights", i32 1, i32 999}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.vectorize.enable", i1 true}
