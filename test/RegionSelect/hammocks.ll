; For a back end that predicates, a loop is unrolled with both arms of a short,
; even branch. For any other, the likelier arm gets the join to itself.
; RUN: %opt -passes=rbc-superblock,rbc-superblock-with-arms -S %s | FileCheck %s
; RUN: %opt -passes=rbc-superblock,rbc-superblock-with-arms %s | lli

@numbers = global [9 x i32] [i32 1, i32 2, i32 3, i32 5, i32 8, i32 4, i32 7, i32 6, i32 9]

; CHECK-LABEL: @predicated(
; CHECK-NOT:   .dup
; CHECK:       arm.unrolled:
; CHECK:       join.unrolled:
; CHECK-NEXT:  phi i32 [ %more.unrolled, %arm.unrolled ], [ %total, %loop.unrolled ]
define i32 @predicated() "rbc-predicated" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %join ]
  %sum = phi i32 [ 0, %entry ], [ %total, %join ]
  %at = getelementptr i32, ptr @numbers, i64 %i
  %number = load i32, ptr %at
  %odd = trunc i32 %number to i1
  br i1 %odd, label %arm, label %join, !prof !0
arm:
  %more = add i32 %sum, %number
  br label %join
join:
  %total = phi i32 [ %more, %arm ], [ %sum, %loop ]
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 9
  br i1 %done, label %exit, label %loop, !prof !1
exit:
  ret i32 %total
}

; CHECK-LABEL: @dont_keep_arms(
; CHECK:       join.dup:
define i32 @dont_keep_arms(i1 %odd, i32 %sum) {
entry:
  br i1 %odd, label %arm, label %join, !prof !0
arm:
  %more = add i32 %sum, 1
  br label %join
join:
  %total = phi i32 [ %more, %arm ], [ %sum, %entry ]
  ret i32 %total
}

define i32 @main() {
  %sum = call i32 @predicated()
  %wrong = sub i32 %sum, 25
  ret i32 %wrong
}

!0 = !{!"branch_weights", i32 65, i32 35}
!1 = !{!"branch_weights", i32 1, i32 99}
