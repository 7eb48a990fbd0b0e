; With no profile, calls are propagated from the functions that others can call.
; RUN: %opt -passes='print<rbc-counts>' -disable-output %s 2>&1 | FileCheck %s

; CHECK: profile none
@table = global [2 x ptr] [ptr @first, ptr @second]

; CHECK: function main: 1 estimated
define void @main(i1 %c, ptr %callback) {
  br label %loop
loop:
  call void @even(i1 %c)
  call void %callback(i32 0)
  br i1 %c, label %loop, label %end, !prof !0
end:
  call void @forever()
  ret void
}

; even = 10 + odd / 2, and odd = even / 2.
; CHECK: function even: 13.3333
; CHECK: function odd: 6.6666
define internal void @even(i1 %c) {
  br i1 %c, label %more, label %end, !prof !1
more:
  call void @odd(i1 %c)
  br label %end
end:
  ret void
}

define internal void @odd(i1 %c) {
  br i1 %c, label %more, label %end, !prof !1
more:
  call void @even(i1 %c)
  br label %end
end:
  ret void
}

; CHECK: function forever: 5 estimated
define internal void @forever() {
  call void @forever()
  call void @forever()
  ret void
}

; Half of the ten calls through a pointer, and one from unknown code.
; CHECK: function first: 6 estimated
; CHECK: function second: 6 estimated
define internal void @first(i32) { ret void }
define internal void @second(i32) { ret void }

; CHECK: function unused: 0 estimated
define internal void @unused() { ret void }

!0 = !{!"branch_weights", i32 9, i32 1}
!1 = !{!"branch_weights", i32 1, i32 1}
