// Within one optimised function, FastISel gets the blocks that seldom run.
// REQUIRES: x86_64
// RUN: %train
// DEFINE: %{compile} = %rbc-clang -O2 -fprofile-instr-use=%t.profdata -S %s -o -
// RUN: %{compile} -mllvm -verify-machineinstrs | FileCheck %s --check-prefixes=CHECK,FAST
// RUN: %{compile} -Os | FileCheck %s --check-prefixes=CHECK,DAG
// RUN: %{compile} -mllvm -rbc-back-end=host | FileCheck %s --check-prefixes=CHECK,DAG
// RUN: %{compile} -emit-llvm | not grep 'llvm.assume\|switch i1'
// RUN: %like-stock %t %rbc-clang -- %s
// RUN: %like-stock %t %rbc-clang -- -g -fstack-protector-all %s
#include <stdio.h>
unsigned seen[2];

// Only SelectionDAG makes a rotation of two shifts.
// CHECK-LABEL: step:
// CHECK-DAG: rol{{.*}} $5,
// FAST-DAG: shr{{.*}} $25,
// DAG-DAG: rol{{.*}} $7,
// CHECK: .cfi_endproc
__attribute__((noinline)) unsigned step(unsigned x, int rare) {
  if (rare) {
    seen[0] += x * 3;
    seen[1] = x << 7 | seen[1] >> 25;
    seen[0] ^= x << 7 | x >> 25;
  }
  return (x << 5 | x >> 27) / 3 + 0x9e3779b9;
}

int main(int argc, char **argv) {
  unsigned x = 1;
  for (int i = 0; i < 1000000; i++)
    x = step(x, argc > 1 && i % 9 == 0);
  printf("%u %u %u\n", x, seen[0], seen[1]);
}
