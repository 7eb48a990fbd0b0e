; DEFINE: %{print} = %opt -disable-output %s -passes
; RUN: %{print}='print<rbc-schedule><mdes=impact-8;predication=full>' 2>&1 | FileCheck %s
; RUN: %{print}='print<rbc-schedule><mdes=impact-8>' 2>&1 | FileCheck %s --check-prefix=OFF
; RUN: %{print}='print<rbc-schedule><mdes=impact-8;predication=full;level=3>' 2>&1 | FileCheck %s --check-prefix=OFF
; RUN: %{print}='print<rbc-schedule><mdes=impact-1;predication=full>' -pass-remarks-missed=rbc-predicate 2>&1 \
; RUN:   | FileCheck %s --check-prefix=NARROW
; OFF-NOT: (

; The load may alias the store, but no run has both.
; CHECK-LABEL: function disjoint
; CHECK-NOT:   branch
; CHECK:       ({{!?}}[[P:r[0-9]+]]) {{r[0-9]+}} = load
; CHECK:       ({{!?}}[[P]]) store [r0]
; CHECK-NOT:   branch
; CHECK:       return
define i64 @disjoint(ptr %p, ptr %q, i64 %x, i64 %y) {
entry:
  %less = icmp slt i64 %x, %y
  br i1 %less, label %reads, label %writes, !prof !0
writes:
  %square = mul i64 %x, %x
  %cube = mul i64 %square, %x
  store i64 %cube, ptr %p
  br label %join
reads:
  %v = load i64, ptr %q
  br label %join
join:
  %r = phi i64 [ %y, %writes ], [ %v, %reads ]
  ret i64 %r
}

; A nested compare gives 0 where its own guard fails. The rare call stays out.
; CHECK-LABEL: function nested
; CHECK:       ([[OUTER:!?r[0-9]+]]) [[INNER:r[0-9]+]] = compare
; CHECK:       ([[INNER]]) store
; CHECK:       return
; CHECK:       call @complain
declare void @complain()
define void @nested(ptr %p, i32 %x, i32 %y, i32 %z) {
entry:
  %a = icmp slt i32 %x, %y
  br i1 %a, label %outer, label %join, !prof !0
outer:
  %bad = icmp eq i32 %z, 7
  br i1 %bad, label %rare, label %usual, !prof !1
rare:
  call void @complain()
  unreachable
usual:
  %b = icmp slt i32 %y, %z
  br i1 %b, label %inner, label %join, !prof !0
inner:
  store i32 %x, ptr %p
  br label %join
join:
  ret void
}

; One issue slot has no room for both arms.
; NARROW:       did not predicate 3 blocks: {{.*}} cycles with branches, {{.*}} with guards
; NARROW-LABEL: function long_arms
; NARROW-NOT:   (
; NARROW:       return
; CHECK-LABEL:  function long_arms
; CHECK-NOT:    branch
; CHECK:        return
define void @long_arms(ptr %p, ptr %q, i64 %x) {
entry:
  %odd = icmp slt i64 %x, 5
  br i1 %odd, label %left, label %right, !prof !0
left:
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 32, i1 false)
  br label %join
right:
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 32, i1 false)
  br label %join
join:
  ret void
}

; CHECK-LABEL: function dont_predicate_rare
; CHECK:       branch
define void @dont_predicate_rare(ptr %p, i64 %x) {
entry:
  %bad = icmp slt i64 %x, 5
  br i1 %bad, label %rare, label %join, !prof !1
rare:
  store i64 %x, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: function dont_predicate_volatile
; CHECK:       branch
define void @dont_predicate_volatile(ptr %p, i64 %x) {
entry:
  %low = icmp slt i64 %x, 5
  br i1 %low, label %arm, label %join, !prof !0
arm:
  store volatile i64 %x, ptr %p
  br label %join
join:
  ret void
}

!0 = !{!"branch_weights", i32 50, i32 50}
!1 = !{!"branch_weights", i32 1, i32 999}
