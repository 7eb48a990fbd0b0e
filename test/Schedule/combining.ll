; After allocation, an instruction starts from the values that its operand was
; made from.
; DEFINE: %{print} = %opt -disable-output %s -passes
; RUN: %{print}='print<rbc-schedule><mdes=impact-8>' 2>&1 | FileCheck %s --check-prefixes=CHECK,FITS
; RUN: %{print}='print<rbc-schedule><mdes=impact-8;immediate-bits.offset=4>' 2>&1 | FileCheck %s --check-prefixes=CHECK,WIDE

; The pointer has to move out of the result's register, but the load need not
; wait for that.
; CHECK-LABEL: function copy
; CHECK-DAG:   = load [r0]
; CHECK-DAG:   = move r0
; CHECK:       call
declare void @other(i64)
define ptr @copy(ptr %p) {
  %v = load i64, ptr %p
  call void @other(i64 %v)
  ret ptr %p
}

; The entry takes a copy of the first trip, in which the index is known.
; CHECK-LABEL: function first_trip
; FITS:        load [r{{[0-9]+}} + 40]
; WIDE-NOT:    + 40]
; CHECK:       b1:
define i64 @first_trip(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 4, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %at = getelementptr i64, ptr %p, i64 %next
  %v = load i64, ptr %at
  %done = icmp eq i64 %v, 0
  br i1 %done, label %exit, label %loop, !prof !{!"branch_weights", i32 2, i32 1}
exit:
  ret i64 %next
}
