; DEFINE: %{print} = %opt -passes='print<rbc-regions>' -disable-output %s
; RUN: %{print} -rbc-edge-threshold=0.3 -rbc-seed-threshold=0.3 2>&1 | FileCheck %s
; RUN: %{print} -rbc-edge-threshold=0.3 -rbc-seed-threshold=0.3 -rbc-scope=function 2>&1 | FileCheck %s --check-prefix=SCOPE
; RUN: %{print} -rbc-edge-threshold=0.01 -rbc-seed-threshold=0.01 2>&1 | FileCheck %s --check-prefix=EDGE
; RUN: %{print} -rbc-edge-threshold=0.3 -rbc-seed-threshold=0.3 -rbc-exclude-hazards 2>&1 | FileCheck %s --check-prefix=HAZARD
; RUN: %{print} -rbc-max-region-size=2 2>&1 | FileCheck %s --check-prefix=CAP

; The likeliest path comes first, then the other desirable successors.
; CHECK:      region 0 in @loop: count 1000,
; CHECK-NEXT:   blocks: %head %usual %latch %other{{$}}
; CHECK-NEXT: region 1 in @straight: count 500,
; CHECK-NEXT:   blocks: %entry{{$}}
; CHECK-NEXT: region 2 in @loop: count 50,
; CHECK-NEXT:   blocks: %rare{{$}}

; SCOPE:      region 1 in @loop: count 50,
; SCOPE:      region 4 in @straight

; EDGE:       blocks: %head %usual %latch %other %rare{{$}}
; HAZARD:     blocks: %head %usual %latch{{$}}
; CAP:        blocks: %head %usual{{$}}

declare void @opaque()

define void @loop(i32 %x, i1 %again) !prof !0 {
entry:
  br label %head
head:
  switch i32 %x, label %usual [i32 1, label %other
                               i32 2, label %rare], !prof !2
usual:
  br label %latch
other:
  call void @opaque()
  br label %latch
rare:
  br label %latch
latch:
  br i1 %again, label %head, label %exit, !prof !3
exit:
  ret void
}

define void @straight() !prof !1 {
entry:
  ret void
}

!0 = !{!"function_entry_count", i64 1}
!1 = !{!"function_entry_count", i64 500}
!2 = !{!"branch_weights", i32 600, i32 350, i32 50}
!3 = !{!"branch_weights", i32 999, i32 1}
