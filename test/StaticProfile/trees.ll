; No heuristic tells these successors apart. The trees do, but only from a
; condition that they can see.
; RUN: %opt -passes='print<rbc-branches>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: function compared
; CHECK:       to left: 0.{{[0-9][0-9]+}}
define void @compared(double %x, double %y) {
entry:
  %c = fcmp olt double %x, %y
  br i1 %c, label %left, label %right
left:
  br label %exit
right:
  br label %exit
exit:
  ret void
}

; CHECK-LABEL: function dont_guess_from_order_alone
; CHECK:       to left: 0.5{{ }}
define void @dont_guess_from_order_alone(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %exit
right:
  br label %exit
exit:
  ret void
}
