; DEFINE: %{print} = %opt -disable-output %s -passes
; RUN: %{print}='print<rbc-schedule><mdes=impact-8>' 2>&1 | FileCheck %s --check-prefixes=CHECK,GENERAL
; RUN: %{print}='print<rbc-schedule><mdes=impact-8;speculation=restricted>' 2>&1 | FileCheck %s --check-prefixes=CHECK,RESTRICTED
; RUN: %{print}='print<rbc-schedule><mdes=impact-8;speculation=none>' 2>&1 | FileCheck %s --check-prefixes=CHECK,NONE
; RUN: %{print}='print<rbc-schedule><mdes=impact-8;level=4>' 2>&1 | FileCheck %s --check-prefixes=CHECK,RESTRICTED
; RUN: %{print}='print<rbc-schedule><mdes=impact-8;level=3>' 2>&1 | FileCheck %s --check-prefixes=CHECK,NONE

; CHECK-LABEL:     function past_an_exit
; GENERAL-DAG:     load.silent [r1]
; GENERAL-DAG:     mul
; RESTRICTED-NOT:  [r1]
; RESTRICTED:      mul
; RESTRICTED-NOT:  [r1]
; NONE-NOT:        {{mul|\[r1\]}}
; CHECK-NOT:       store
; CHECK:           branch.eq
; CHECK:           store [r2]
define i64 @past_an_exit(ptr %flag, ptr %p, ptr noalias %out, i64 %x) {
entry:
  %f = load i64, ptr %flag
  %stop = icmp eq i64 %f, 0
  br i1 %stop, label %rare, label %usual, !prof !0
usual:
  store i64 1, ptr %out
  %a = load i64, ptr %p
  %square = mul i64 %x, %x
  %sum = add i64 %a, %square
  ret i64 %sum
rare:
  ret i64 0
}

; CHECK-LABEL: function dont_pass_an_alias
; CHECK:       store
; CHECK:       load
define i64 @dont_pass_an_alias(ptr %p, ptr %q, i64 %x) {
  %square = mul i64 %x, %x
  store i64 %square, ptr %p
  %a = load i64, ptr %q
  ret i64 %a
}

; CHECK-LABEL: function dont_speculate_volatile
; CHECK:       branch.eq
; CHECK:       load [r1]
define i64 @dont_speculate_volatile(ptr %flag, ptr %p) {
entry:
  %f = load i64, ptr %flag
  %stop = icmp eq i64 %f, 0
  br i1 %stop, label %rare, label %usual, !prof !0
usual:
  %a = load volatile i64, ptr %p
  ret i64 %a
rare:
  ret i64 0
}

; Only ScevLite knows that the two counters stay one apart.
; CHECK-LABEL: function in_step
; CHECK:       load
; CHECK:       store
define i64 @in_step(ptr %a, i64 %x) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i64 [ 1, %entry ], [ %j.next, %loop ]
  %to = getelementptr inbounds i64, ptr %a, i64 %i
  %from = getelementptr inbounds i64, ptr %a, i64 %j
  %product = mul i64 %i, %x
  store i64 %product, ptr %to
  %v = load i64, ptr %from
  %i.next = add nsw i64 %i, 1
  %j.next = add nsw i64 %j, 1
  %done = icmp eq i64 %v, 0
  br i1 %done, label %exit, label %loop
exit:
  ret i64 %i.next
}

!0 = !{!"branch_weights", i32 1, i32 99}
