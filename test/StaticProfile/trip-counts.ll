; The counter doubles, which only ScevLite follows: 1, 2, ... 512.
; RUN: %opt -passes='rbc-static-profile,print<rbc-freq>' -disable-output %s 2>&1 | FileCheck %s
; CHECK: block loop: 10{{(\.0*)?$}}
define void @doubling() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = mul i32 %i, 2
  %more = icmp ult i32 %next, 1024
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
