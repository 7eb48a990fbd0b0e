; A loop gets the copies that a tenth of its runs would get to.
; RUN: %opt -passes=rbc-superblock,verify -S %s | FileCheck %s

; CHECK-LABEL:   @even_odds(
; CHECK-COUNT-4: load
; CHECK-NOT:     load
define void @even_odds(ptr %p) !prof !{!"function_entry_count", i64 1000000} {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit, !prof !{!"branch_weights", i32 1, i32 1}
exit:
  ret void
}

; CHECK-LABEL: @dont_unroll_a_single_trip(
; CHECK-NOT:   unrolled
define void @dont_unroll_a_single_trip(ptr %p) !prof !{!"function_entry_count", i64 1000000} {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit, !prof !{!"branch_weights", i32 1, i32 19}
exit:
  ret void
}

; It has less than a millionth of the profile's count.
; CHECK-LABEL: @dont_unroll_what_hardly_runs(
; CHECK-NOT:   unrolled
define void @dont_unroll_what_hardly_runs(ptr %p) !prof !{!"function_entry_count", i64 10} {
entry:
  br label %loop
loop:
  %more = load volatile i1, ptr %p
  br i1 %more, label %loop, label %exit, !prof !{!"branch_weights", i32 9, i32 1}
exit:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!{!"ProfileFormat", !"InstrProf"}, !{!"TotalCount", i64 1000000000},
       !{!"MaxCount", i64 1000000}, !{!"MaxInternalCount", i64 1000000},
       !{!"MaxFunctionCount", i64 1000000}, !{!"NumCounts", i64 1000},
       !{!"NumFunctions", i64 3}, !{!"DetailedSummary", !{}}}
