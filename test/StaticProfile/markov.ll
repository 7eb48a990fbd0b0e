; RUN: %opt -passes='print<rbc-freq>' -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -passes='print<rbc-freq><plain>' -disable-output %s 2>&1 | FileCheck %s --check-prefixes=CHECK,PLAIN
; The written weights give the same answer.
; RUN: %opt -passes='rbc-static-profile,verify,print<rbc-freq>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: function paper
; CHECK-NEXT:    block s: 1{{$}}
; CHECK-NEXT:    block b1: 8.33333
; CHECK-NEXT:    block b2: 4.16667
; CHECK-NEXT:    block b3: 4.16667
; CHECK-NEXT:    block b4: 8.33333
; CHECK-NEXT:    block b5: 1{{$}}
define void @paper(i1 %c, i1 %d) noinline optnone {
s:
  br label %b1
b1:
  br i1 %c, label %b2, label %b3
b2:
  br label %b4
b3:
  br label %b4
b4:
  br i1 %d, label %b1, label %b5
b5:
  ret void
}

; a = 1/2 + b/2 and b = 1/2 + 3a/4.
; CHECK-LABEL: function irreducible
; CHECK:         block a: 1.2{{$}}
; CHECK-NEXT:    block b: 1.4{{$}}
; CHECK-NEXT:    block end: 1{{$}}
define void @irreducible(i1 %c) {
  br i1 %c, label %a, label %b, !prof !0
a:
  br i1 %c, label %b, label %end, !prof !1
b:
  br i1 %c, label %a, label %end, !prof !0
end:
  ret void
}

; CHECK-LABEL: function endless
; CHECK-NEXT:    block 0: 1{{$}}
; CHECK-NEXT:    block spin: 4096
; CHECK-NEXT:    block dead: 0{{$}}
define void @endless() {
  br label %spin
spin:
  br label %spin
dead:
  %c = xor i1 %c, true
  br i1 %c, label %dead, label %spin
}

; Of two back edges, the inner loop's has 0.88.
; PLAIN-LABEL: function two_back_edges
; PLAIN:         block outer: 2{{$}}
; PLAIN-NEXT:    block inner: 8.33333
define void @two_back_edges(i1 %c) {
  br label %outer
outer:
  br i1 %c, label %inner, label %end
inner:
  br i1 %c, label %outer, label %inner
end:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 1}
!1 = !{!"branch_weights", i32 3, i32 1}
