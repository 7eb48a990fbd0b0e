// What stock's back end does without a library, or without the PLT, rbc's does too.
// REQUIRES: x86_64
// DEFINE: %{asm} = %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o -
// RUN: %{asm} -ffreestanding -march=haswell | FileCheck %s --check-prefix=WIDE
// RUN: %{asm} -fPIC -fno-plt | FileCheck %s --check-prefix=GOT --implicit-check-not=memcpy@PLT
// RUN: %{asm} -ffreestanding -mno-sse -mno-80387 | FileCheck %s --implicit-check-not=__muldf3
#include "Inputs/padding.inc"

// WIDE-LABEL: save:
// WIDE-NOT: memcpy
// WIDE: vmovups
// GOT: memcpy@GOTPCREL
struct context { long registers[32]; };
void save(struct context *to, struct context *from) { *to = *from; sink = 1; }

// CHECK-LABEL: wait_all:
// CHECK: $1500
void wait_all(void) {
  static const double seconds[] = {0.5, 1.5, 2};
  for (int i = 0; i < 3; i++) sink = seconds[i] * 1000;
}
