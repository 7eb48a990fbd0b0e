; Plans of version 1 stay readable, however an editor saves them.

; RUN: %opt -passes='rbc<plan=%S/Inputs/version-1.json>' %s -S | FileCheck %s
; RUN: %python -c "import sys; text = open(sys.argv[1]).read(); \
; RUN:   open(sys.argv[2], 'w', encoding='utf-8-sig', newline='\r\n').write(text)" \
; RUN:   %S/Inputs/version-1.json %t.windows.json
; RUN: %opt -passes='rbc<plan=%t.windows.json>' %s -S | FileCheck %s
; RUN: %python -m json.tool --sort-keys --tab %S/Inputs/version-1.json %t.sorted.json
; RUN: %opt -passes='rbc<plan=%t.sorted.json>' %s -S | FileCheck %s

; What was read is written back the same, with 0 for the measures that it lacks.
; RUN: rbc-opt %t.sorted.json -rbc-write-plan=- \
; RUN:   | sed 's/, "merges": 0, "loops": 0//; s/, "auto": 0//' | diff - %S/Inputs/version-1.json

source_filename = "stored.c"

; CHECK: define i32 @first({{.*}} #[[FIRST:[0-9]]]
define i32 @first(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

; CHECK: define i32 @second({{.*}} #[[SECOND:[0-9]]]
define i32 @second(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}

; CHECK-DAG: attributes #[[FIRST]] = {{.*}} "rbc-level"="3"
; CHECK-DAG: attributes #[[SECOND]] = {{.*}} "rbc-level"="5"
