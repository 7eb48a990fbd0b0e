; RUN: %opt -passes=fplicm -disable-output %s 2>&1 | FileCheck %s --check-prefix=OPTNONE
; OPTNONE:     warning: fplicm skips 'untouched', which is optnone; compile it with -Xclang -disable-O0-optnone
; OPTNONE-NOT: warning

; RUN: not %opt -passes='fplicm<bonus>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: fplicm: unknown parameter 'bonus'
; RUN: not %opt -passes='fplicm<likely=80>' -disable-output %s 2>&1 | FileCheck %s --check-prefix=RANGE
; RANGE: fplicm: likely must be from 0 to 1, not '80'

; DEFINE: %{remarks} = -pass-remarks=fplicm -pass-remarks-missed=fplicm -disable-output %s 2>&1
; RUN: %opt -passes=fplicm %{remarks} | FileCheck %s --check-prefix=LIKELY
; LIKELY: loop repaired in place: saves 1.00 and spends 0.20 per iteration
; RUN: %opt -passes='fplicm<basic;likely=0.9>' %{remarks} | FileCheck %s --check-prefix=STRICT
; RUN: %opt -rbc-likely=0.9 -passes=fplicm %{remarks} | FileCheck %s --check-prefix=STRICT
; STRICT: loop not changed: no value changes only on its rare paths

@j = global i32 0

define void @untouched() noinline optnone {
entry:
  br label %loop
loop:
  br label %loop
}

define void @no_loop() noinline optnone {
  ret void
}

declare i1 @test(i32) memory(inaccessiblemem: readwrite)

define void @one_in_five() {
entry:
  br label %loop
loop:
  %j = load i32, ptr @j
  %c = call i1 @test(i32 %j)
  br i1 %c, label %rare, label %latch, !prof !{!"branch_weights", i32 200, i32 800}
rare:
  store i32 1, ptr @j
  br label %latch
latch:
  %done = call i1 @test(i32 0)
  br i1 %done, label %exit, label %loop, !prof !{!"branch_weights", i32 1, i32 999}
exit:
  ret void
}
