; RUN: %opt -passes='print<rbc-edge-freq>' -disable-output %s 2>&1 | FileCheck %s

; CHECK:      function f
; CHECK-NEXT:   edge entry -> loop: 1{{$}}
; CHECK-NEXT:   edge loop -> loop: 3{{$}}
; CHECK-NEXT:   edge loop -> exit: 1{{$}}
define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit, !prof !{!"branch_weights", i32 3, i32 1}
exit:
  ret void
}
