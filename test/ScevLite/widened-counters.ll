; What IndVarSimplify leaves of a loop's flags is enough for the dependence tests.
; RUN: %opt -passes='print<scev-lite-deps>' -disable-output %s 2>&1 | FileCheck %s

; for (i = 0; i < 100 * n; i++) a[i + 100 * n] = a[i];
; The bound repeats the product without nsw.
; CHECK-LABEL: function bound_without_flag
; CHECK: Loop %loop: parallel
define void @bound_without_flag(ptr %a, i32 %n) {
entry:
  %bound = mul i32 %n, 100
  %count = zext i32 %bound to i64
  %runs = icmp sgt i32 %n, 0
  br i1 %runs, label %before, label %exit
before:
  %product = mul nsw i32 %n, 100
  %offset = sext i32 %product to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %from
  %to = getelementptr inbounds float, ptr %from, i64 %offset
  store float %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; The address does not use the product that has the flag.
; CHECK-LABEL: function dont_trust_unused_flag
; CHECK: Loop %loop: sequential
define void @dont_trust_unused_flag(ptr %a, i32 %n) {
entry:
  %bound = mul i32 %n, 100
  %count = zext i32 %bound to i64
  %runs = icmp sgt i32 %n, 0
  br i1 %runs, label %before, label %exit
before:
  %unused = mul nsw i32 %n, 100
  %offset = sext i32 %bound to i64
  br label %loop
loop:
  %i = phi i64 [ 0, %before ], [ %next, %loop ]
  %from = getelementptr inbounds float, ptr %a, i64 %i
  %x = load float, ptr %from
  %to = getelementptr inbounds float, ptr %from, i64 %offset
  store float %x, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; `trunc nuw` allows 256 iterations, too few for j to repeat a value.
; CHECK-LABEL: function truncated_counter
; CHECK: Loop %loop: parallel
define void @truncated_counter(ptr %a, i8 %start, i8 %stop) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i8 [ %start, %entry ], [ %lower, %loop ]
  %to = getelementptr inbounds i8, ptr %a, i8 %j
  store i8 0, ptr %to
  %next = add i64 %i, 1
  %lower = add i8 %j, -1
  %mixed = xor i8 %lower, %stop
  %narrow = trunc nuw i64 %next to i8
  %done = icmp eq i8 %mixed, %narrow
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: function dont_bound_plain_truncation
; CHECK: Loop %loop: sequential
define void @dont_bound_plain_truncation(ptr %a, i8 %start, i8 %stop) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = phi i8 [ %start, %entry ], [ %lower, %loop ]
  %to = getelementptr inbounds i8, ptr %a, i8 %j
  store i8 0, ptr %to
  %next = add i64 %i, 1
  %lower = add i8 %j, -1
  %mixed = xor i8 %lower, %stop
  %narrow = trunc i64 %next to i8
  %done = icmp eq i8 %mixed, %narrow
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
