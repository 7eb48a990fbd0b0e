; RUN: %opt -disable-output -passes='print<rbc-schedule>' %s 2>&1 | FileCheck %s
; RUN: %opt -disable-output %s 2>&1 -passes='print<rbc-schedule><addressing.scaled=false;addressing.absolute=false;immediate-bits.operand=8;predication=none>' \
; RUN:   | FileCheck %s --check-prefix=PLAIN

@table = global [64 x i32] zeroinitializer

; CHECK-LABEL: function element
; CHECK:       r[[X:[0-9]+]] = load.signed.32 [@table + r0*4]
; CHECK-NEXT:  r0 = add r[[X]], 1000
; PLAIN-LABEL: function element
; PLAIN-DAG:   r[[BASE:[0-9]+]] = move @table
; PLAIN-DAG:   r[[AT:[0-9]+]] = shift2add r[[BASE]], r0
; PLAIN-DAG:   load.signed.32 [r[[AT]]]
; PLAIN-DAG:   move 1000
define i64 @element(i64 %i) {
  %at = getelementptr i32, ptr @table, i64 %i
  %narrow = load i32, ptr %at
  %wide = sext i32 %narrow to i64
  %sum = add i64 %wide, 1000
  ret i64 %sum
}

; CHECK-LABEL: function choose
; CHECK:       r0 = select r0, r1, r2
; PLAIN-LABEL: function choose
; PLAIN:       branch.
; PLAIN-NOT:   select
define i64 @choose(i1 %c, i64 %a, i64 %b) {
  %r = select i1 %c, i64 %a, i64 %b
  ret i64 %r
}
