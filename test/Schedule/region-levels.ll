; A block is scheduled at the level of its region, whatever its function's.
; DEFINE: %{list} = %opt -disable-output %s -passes=
; RUN: %{list}'print<rbc-schedule><mdes=impact-8;level=0>' 2>&1 | FileCheck %s
; RUN: %{list}'print<rbc-schedule><mdes=impact-8;level=6>' 2>&1 | FileCheck %s

; At level 0 the second load stays behind the first one's reader.
; CHECK-LABEL: %entry
; CHECK:       load
; CHECK:       mul
; CHECK:       load
; CHECK:       call
; At level 6 the loads come first, and one rises above the exit.
; CHECK:       load [
; CHECK-NOT:   branch
; CHECK:       load.silent
; CHECK:       branch

declare void @use(i64, i64)

define i64 @f(ptr %p, ptr %q) {
entry:
  %a = load i64, ptr %p, !rbc.level !0
  %square = mul i64 %a, %a, !rbc.level !0
  %b = load i64, ptr %q, !rbc.level !0
  call void @use(i64 %square, i64 %b), !rbc.level !0
  %flag = load i64, ptr %p, !rbc.level !1
  %stop = icmp eq i64 %flag, 0, !rbc.level !1
  br i1 %stop, label %rare, label %usual, !prof !2, !rbc.level !1
usual:
  %value = load i64, ptr %q, !rbc.level !1
  %product = mul i64 %value, %flag, !rbc.level !1
  ret i64 %product, !rbc.level !1
rare:
  ret i64 0, !rbc.level !0
}

!0 = !{i32 0}
!1 = !{i32 6}
!2 = !{!"branch_weights", i32 1, i32 99}
