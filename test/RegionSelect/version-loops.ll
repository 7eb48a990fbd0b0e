; RUN: %opt -passes='rbc-version-loops,rbc-version-loops' -S %s -pass-remarks-missed=rbc-version 2>%t | FileCheck %s
; RUN: FileCheck %s --check-prefix=WHY < %t

; The load of the factor leaves the loop only where the check has passed.
; CHECK-LABEL: @scale(
; CHECK:       br i1 %disjoint, label %disjoint.ph, label %[[PLAIN:loop.overlap]]
; CHECK:       [[PLAIN]]:
; CHECK:       load i64, ptr %factor, align {{[0-9]$}}
; CHECK:       disjoint.ph:
; CHECK:       noalias.scope.decl
; CHECK:       load i64, ptr %factor, {{.*}} !alias.scope
; CHECK:       {{^}}loop:
; CHECK:       store {{.*}} !noalias
; CHECK-NOT:   {{overlap.*:}}
define void @scale(ptr %to, ptr %factor, i64 %n) "rbc-machine" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i64, ptr %factor
  %product = mul i64 %k, %i
  %at = getelementptr i64, ptr %to, i64 %i
  store i64 %product, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; CHECK-LABEL: @dont_for_the_host(
; CHECK-NOT:   disjoint
define void @dont_for_the_host(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i64, ptr %from
  %at = getelementptr i64, ptr %to, i64 %i
  store i64 %k, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

define void @dont_if_known_apart(ptr noalias %to, ptr %from, i64 %n) "rbc-machine" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i64, ptr %from
  %at = getelementptr i64, ptr %to, i64 %i
  store i64 %k, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; WHY: too seldom to pay for the checks
define void @dont_if_short(ptr %to, ptr %from, i64 %n) "rbc-machine" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i64, ptr %from
  %at = getelementptr i64, ptr %to, i64 %i
  store i64 %k, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !prof !1
exit:
  ret void
}

; WHY: its trip count is not known
define void @dont_without_a_count(ptr %to, ptr %from) "rbc-machine" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = load i64, ptr %from
  %at = getelementptr i64, ptr %to, i64 %i
  store i64 %k, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %k, 0
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

; WHY: a call that must not be duplicated
define void @dont_copy_assembly(ptr %to, ptr %from, i64 %n) "rbc-machine" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "label:", ""()
  %k = load i64, ptr %from
  %at = getelementptr i64, ptr %to, i64 %i
  store i64 %k, ptr %at
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 100}
!1 = !{!"branch_weights", i32 1, i32 2}
