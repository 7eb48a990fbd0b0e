; RUN: %opt -passes=fplicm -S %s | FileCheck %s
; RUN: %opt -passes=fplicm -pass-remarks=fplicm -pass-remarks-missed=fplicm \
; RUN:   -disable-output %s 2>&1 | FileCheck %s --check-prefix=REMARK

target datalayout = "n32:64"

@j = global i32 1
declare i1 @test(i32) memory(inaccessiblemem: readwrite)
declare void @unknown()
declare i32 @pure(i32) memory(none) nounwind willreturn
declare double @exp(double) memory(errnomem: write) nounwind willreturn
declare void @llvm.experimental.noalias.scope.decl(metadata)
@k = global i32 1

; Each repair recomputes only what its write affects.
; CHECK-LABEL: @two_operands(
; CHECK:       %v.hoisted = mul i32 %j.hoisted, %k.hoisted
; CHECK:     rare:
; CHECK-NEXT:  store i8 0, ptr @j
; CHECK-NEXT:  %j.repair = load i32, ptr @j, align 4{{$}}
; CHECK-NEXT:  %v.repair = mul i32 %j.repair, %k.hoisted
; REMARK: loop repaired in place
define void @two_operands() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j, !noundef !{}
  %k = load i32, ptr @k
  %v = mul i32 %j, %k
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i8 0, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK-LABEL: @rare_fence(
; CHECK:     rare:
; CHECK-NEXT:  fence acquire
; CHECK-NEXT:  %v.repair = load
; REMARK: loop repaired in place
define void @rare_fence() {
entry:
  br label %loop
loop:
  %v = load i32, ptr @j
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  fence acquire
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; The rare path may leave 0 or -1 behind, and the loop may then end.
; CHECK-LABEL: @division_may_trap(
; CHECK:     fplicm.hoisted:
; CHECK:       sdiv
; CHECK:     loop:
; CHECK-NOT:   sdiv
; CHECK:     {{^}}}
; REMARK: loop re-entered: saves
define void @division_may_trap() {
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

; CHECK-LABEL: @pointer_may_be_freed(
; CHECK:     rare:
; CHECK-NEXT:  call void @unknown()
; CHECK-NEXT:  br label %latch.slow
; REMARK: loop re-entered: saves
define void @pointer_may_be_freed(ptr align 4 dereferenceable(4) %p) {
entry:
  br label %loop
loop:
  %j = load i32, ptr %p
  %w = mul i32 %j, %j
  %x = mul i32 %w, %w
  %y = mul i32 %x, %x
  %z = mul i32 %y, %y
  %v = mul i32 %z, %z
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  call void @unknown()
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; The first call may not return, so the division must have run once before.
; CHECK-LABEL: @not_bound_to_run(
; CHECK:     fplicm.hoisted:
; CHECK:       sdiv
; CHECK:       %fplicm.seen = phi i32
; CHECK:       br i1 {{.*}}, label %fplicm.hoisted, label %loop.slow.body, !prof
; REMARK: loop re-entered through a gate
define void @not_bound_to_run() {
entry:
  br label %loop
loop:
  call i1 @test(i32 1)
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

; A repair in the rare block would give the division the new value too soon.
; CHECK-LABEL: @old_value_after_write(
; CHECK:       %late.hoisted = udiv i32 %j.hoisted, 7
; CHECK:     latch.slow:
; CHECK-NEXT:  udiv i32 %j.hoisted, 7
; REMARK: loop re-entered
define void @old_value_after_write() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = call i32 @pure(i32 %j)
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  store i32 0, ptr @j
  br label %latch
latch:
  %late = udiv i32 %j, 7
  call i1 @test(i32 %late)
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK-LABEL: @header_phi(
; CHECK:     fplicm.hoisted:
; CHECK-NEXT:  udiv i32 100, %d.slow
; CHECK:     loop:
; CHECK-NOT:   phi
; CHECK:     rare:
; REMARK: loop re-entered
define void @header_phi() {
entry:
  br label %loop
loop:
  %d = phi i32 [ 9, %entry ], [ %next, %latch ]
  %v = udiv i32 100, %d
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  %less = add i32 %d, -1
  br label %latch
latch:
  %next = phi i32 [ %d, %loop ], [ %less, %rare ]
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; The select's weights go to a branch, which must not see poison.
; CHECK-LABEL: @rare_select(
; CHECK:       [[TEST:%.+]] = freeze i1 %s
; CHECK-NEXT:  br i1 [[TEST]], {{.*}}, !prof !0
; CHECK-NOT:   select
; CHECK:     loop.slow:
; REMARK: loop re-entered
define void @rare_select() {
entry:
  br label %loop
loop:
  %d = phi i32 [ 9, %entry ], [ %next, %latch ]
  %v = udiv i32 100, %d
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  br label %latch
latch:
  %s = call i1 @test(i32 1)
  %next = select i1 %s, i32 %v, i32 %d, !prof !0
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK-LABEL: @almost_invariant_divisor(
; CHECK:       [[NONZERO:%.+]] = call i64 @llvm.umax.i64({{.*}}, i64 1)
; CHECK-NEXT:  udiv i64 -1, [[NONZERO]]
; CHECK:     loop:
; CHECK-NOT:   {{udiv|urem}}
; CHECK:     rare:
; REMARK: hoisted the reciprocal for urem
define void @almost_invariant_divisor() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %x = load volatile i32, ptr @k
  %v = urem i32 %x, %j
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

; CHECK-LABEL: @errno(
; CHECK:     fplicm.hoisted:
; CHECK:       call double @exp
; CHECK:     loop:
; REMARK: hoisted call exp
define void @errno() {
entry:
  br label %loop
loop:
  %d = phi double [ 9.0, %entry ], [ %next, %latch ]
  %e = call double @exp(double %d)
  %v = fptosi double %e to i32
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %latch, !prof !0
rare:
  br label %latch
latch:
  %next = phi double [ %d, %loop ], [ %e, %rare ]
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK-LABEL: @scopes_end_with_the_iteration(
; CHECK-NOT:   !alias.scope
; CHECK:     {{^}}}
; REMARK: loop re-entered
define void @scopes_end_with_the_iteration() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %v = sdiv i32 -2147483648, %j
  call void @llvm.experimental.noalias.scope.decl(metadata !1)
  store i32 %v, ptr @k, !alias.scope !1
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

; CHECK-LABEL: @through_a_local(
; CHECK:       %v.hoisted = udiv i32 7, %t.hoisted
; CHECK:       store i32 %t.hoisted, ptr %temp
; REMARK: loop re-entered
define void @through_a_local() {
entry:
  %temp = alloca i32
  br label %loop
loop:
  %j = load i32, ptr @j
  %t = mul i32 %j, 23
  store i32 %t, ptr %temp
  %again = load i32, ptr %temp
  %v = udiv i32 7, %again
  %c = call i1 @test(i32 %v)
  br i1 %c, label %rare, label %loop, !prof !0
rare:
  store i32 %v, ptr @j
  br label %loop
}

!0 = !{!"branch_weights", i32 1, i32 999}
!1 = !{!2}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
