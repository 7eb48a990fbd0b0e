; The Prolog rules give the paper's answers, and the same chains as the C++.
; RUN: swipl -g checkExamples -t halt %root/examples/prolog/ssa.pl %S/Inputs/paper.pl
; RUN: %opt -passes='print<scev-lite-prolog>' -disable-output %s 2> %t.pl
; RUN: FileCheck %s < %t.pl
; RUN: swipl --on-error=status --on-warning=status -g printChains -t halt \
; RUN:   %root/examples/prolog/ssa.pl %t.pl > %t.prolog
; RUN: %opt -passes='print<scev-lite>' -disable-output %s 2>&1 \
; RUN:   | sed -n '/ = phi .*entry\| = phi .*%%pre/{N;s/^  \([^ ]*\) .*-->  \(.*\) U: .*/\1 \2/p}' > %t.cxx
; RUN: diff %t.prolog %t.cxx
; RUN: count 9 < %t.cxx

; CHECK: % function 'f'
; CHECK: assign('a', lphi('l1', 0, 'b')).
; CHECK: assign('b', 'a' + 7).
; CHECK: assign('down.next', 'Down' - -2).
; CHECK: assign('"it\'s\\0A"', call('a', '@g')).
; CHECK: assign('c', icmp_slt('"it\'s\\0A"', 'n')).
; CHECK: assign('met.next', cphi('join', 'left', 'right')).

declare i64 @g(i64)

define void @f(i64 %n, i64 %s) {
entry:
  br label %l1
l1:
  %a = phi i64 [ 0, %entry ], [ %b, %latch ]
  %step = phi i64 [ 4, %entry ], [ %step.next, %latch ]
  %quadratic = phi i64 [ 3, %entry ], [ %quadratic.next, %latch ]
  %squares = phi i64 [ 0, %entry ], [ %squares.next, %latch ]
  %Down = phi i64 [ %n, %entry ], [ %down.next, %latch ]
  %mixer = phi i64 [ %n, %entry ], [ %mixer.next, %latch ]
  %met = phi i64 [ 1, %entry ], [ %met.next, %latch ]
  %symbolic = phi i64 [ 0, %entry ], [ %symbolic.next, %latch ]
  %b = add i64 %a, 7
  %step.next = add i64 %step, 5
  %quadratic.next = add i64 %step, %quadratic
  %square = mul i64 %a, %a
  %squares.next = add i64 %squares, %square
  %down.next = sub i64 %Down, -2
  %mixed = mul i64 %mixer, %mixer
  %mixer.next = add i64 %mixer, %mixed
  %symbolic.next = add i64 %symbolic, %s
  %"it's\0A" = call i64 @g(i64 %a)
  %c = icmp slt i64 %"it's\0A", %n
  br i1 %c, label %then, label %else
then:
  %left = add i64 %met, 2
  br label %join
else:
  %half = add i64 %met, 1
  %right = add i64 1, %half
  br label %join
join:
  %met.next = phi i64 [ %left, %then ], [ %right, %else ]
  br label %pre
pre:
  br label %l2
l2:
  %j = phi i64 [ %b, %pre ], [ %j.next, %l2 ]
  %j.next = add i64 %j, %a
  br i1 %c, label %l2, label %latch
latch:
  br i1 %c, label %l1, label %exit
exit:
  ret void
}
