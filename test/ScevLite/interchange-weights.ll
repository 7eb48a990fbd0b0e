; The loops trade their trip counts, so they trade their weights.
; RUN: %opt -passes=scev-lite-interchange -S %s | FileCheck %s

; CHECK: %[[INNER:.*]] = icmp eq i64 %trip{{.*}}, 15
; CHECK: br i1 %[[INNER]], label %latch, label %inner, !prof ![[SIXTEEN:[0-9]+]]
; CHECK: %[[OUTER:.*]] = icmp ne i64 %trip{{.*}}, 99
; CHECK: br i1 %[[OUTER]], label %outer, label %exit, !prof ![[HUNDRED:[0-9]+]]
; CHECK-DAG: ![[SIXTEEN]] = !{!"branch_weights", i32 1, i32 15}
; CHECK-DAG: ![[HUNDRED]] = !{!"branch_weights", i32 1584, i32 16}

define void @f(ptr %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %p = getelementptr inbounds [16 x i64], ptr %a, i64 %i, i64 %j
  store i64 %i, ptr %p
  %i.next = add nsw i64 %i, 1
  %done = icmp eq i64 %i.next, 100
  br i1 %done, label %latch, label %inner, !prof !{!"branch_weights", i32 16, i32 1584}
latch:
  %j.next = add nsw i64 %j, 1
  %more = icmp slt i64 %j.next, 16
  br i1 %more, label %outer, label %exit, !prof !{!"branch_weights", i32 15, i32 1}
exit:
  ret void
}
