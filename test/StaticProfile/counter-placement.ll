; RUN: %opt -passes='rbc-instrument<edges>' -S %s | FileCheck %s --check-prefixes=CHECK,EDGES
; RUN: %opt -passes='rbc-instrument<blocks>' -S %s | FileCheck %s --check-prefixes=CHECK,BLOCKS
; RUN: not %opt -passes='rbc-instrument<paths>' -S %s 2>&1 | FileCheck %s --check-prefix=BAD

; BAD: rbc-instrument: unknown parameter 'paths'
target triple = "x86_64-unknown-linux-gnu"

; Seven edges and the entry, less a spanning tree of five.
; EDGES-DAG: @__profc_rbc.paper = {{.*}} [3 x i64]
; BLOCKS-DAG: @__profc_rbc.paper = {{.*}} [6 x i64]
define void @paper(i1 %c, i1 %d) {
s:
  call void @dont_count_what_callers_know()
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

; CHECK-LABEL: define {{.*}} @dont_count_what_callers_know
; EDGES-NEXT: ret void
define internal void @dont_count_what_callers_know() {
  ret void
}

; CHECK-LABEL: define {{.*}} @dont_count_noprofile
; CHECK-NEXT: ret void
define void @dont_count_noprofile() noprofile {
  ret void
}
