; RUN: %opt -disable-output -passes='print<rbc-schedule><mdes=impact-8>' %s 2>&1 | FileCheck %s

; Either test can take the rare side, so each is a branch.
; CHECK-LABEL: function both
; CHECK-NOT:   compare
; CHECK:       branch.sge r0, r1, [[RARE:b[0-9]+]]
; CHECK-NEXT:  branch.eq r2, 0, [[RARE]]
define i64 @both(i64 %a, i64 %b, i64 %c) {
  %less = icmp slt i64 %a, %b
  %set = icmp ne i64 %c, 0
  %all = and i1 %less, %set
  br i1 %all, label %yes, label %no, !prof !{!"branch_weights", i32 99, i32 1}
yes:
  ret i64 %a
no:
  ret i64 7
}

; CHECK-LABEL: function dont_split_for_the_usual_side
; CHECK:       and
define i64 @dont_split_for_the_usual_side(i64 %a, i64 %b, i64 %c) {
  %less = icmp slt i64 %a, %b
  %set = icmp ne i64 %c, 0
  %all = and i1 %less, %set
  br i1 %all, label %yes, label %no, !prof !{!"branch_weights", i32 1, i32 99}
yes:
  ret i64 %a
no:
  ret i64 7
}

; CHECK-LABEL: function extends
; CHECK-DAG:   load.signed.32
; CHECK-DAG:   sext.16 r1
; CHECK-NOT:   {{sext|shl}}
define i64 @extends(ptr %p, i64 %x) {
  %v = load i32, ptr %p
  %next = add i32 %v, 1
  store i32 %next, ptr %p
  %wide = sext i32 %v to i64
  %up = shl i64 %x, 48
  %down = ashr i64 %up, 48
  %sum = add i64 %wide, %down
  ret i64 %sum
}

; CHECK-LABEL: function dont_extend_in_the_load
; CHECK-NOT:   load.signed
; CHECK:       return
define i64 @dont_extend_in_the_load(ptr %p) {
  %v = load i32, ptr %p
  %signed = sext i32 %v to i64
  %unsigned = zext i32 %v to i64
  %sum = add i64 %signed, %unsigned
  ret i64 %sum
}

; CHECK-LABEL: function split_when_even
; CHECK-NOT:   compare
; CHECK:       branch.sge r0, r1,
define i64 @split_when_even(i64 %a, i64 %b, i64 %c) {
  %less = icmp slt i64 %a, %b
  %set = icmp ne i64 %c, 0
  %all = and i1 %less, %set
  br i1 %all, label %yes, label %no, !prof !{!"branch_weights", i32 45, i32 55}
yes:
  ret i64 %a
no:
  ret i64 7
}

; CHECK-LABEL: function flag
; CHECK-NOT:   zext
; CHECK:       branch
define i64 @flag(i8 %byte) {
  %set = trunc nuw i8 %byte to i1
  br i1 %set, label %yes, label %no
yes:
  ret i64 1
no:
  ret i64 7
}

; With %skip set, the result is 1 whatever the byte holds.
; CHECK-LABEL: function dont_trust_an_unused_flag
; CHECK:       zext.1
define i1 @dont_trust_an_unused_flag(i1 %skip, i8 %byte) {
  %set = trunc nuw i8 %byte to i1
  %any = select i1 %skip, i1 true, i1 %set
  ret i1 %any
}
