; Weights go on the branches that have none, and nothing else changes.
; RUN: %opt -passes='rbc-static-profile<plain>' -S %s | FileCheck %s
; RUN: %opt -passes=rbc-static-profile -S < %s | sed -e 's/, !prof.*//' -e '/^!/d' > %t.after
; RUN: %opt -passes=verify -S < %s | sed -e 's/, !prof.*//' -e '/^!/d' | diff - %t.after
; RUN: not %opt -passes='rbc-static-profile<fancy>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=BAD

; BAD: rbc-static-profile: unknown parameter 'fancy'

define void @f(i1 %c, i32 %x) {
; CHECK: br i1 %c, label %loop, label %end, !prof [[KEPT:![0-9]+]]
  br i1 %c, label %loop, label %end, !prof !0
loop:
; CHECK: ], !prof [[LOOP:![0-9]+]]
  switch i32 %x, label %end [ i32 0, label %loop
                              i32 1, label %end ]
end:
  ret void
}

; CHECK: [[KEPT]] = !{!"branch_weights", i32 7, i32 0}
; CHECK: [[LOOP]] = !{!"branch_weights", i32 60000000, i32 880000000, i32 60000000}
!0 = !{!"branch_weights", i32 7, i32 0}
