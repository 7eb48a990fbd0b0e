// RUN: %train
// RUN: %rbc-clang -O2 -fprofile-instr-use=%t.profdata -Rpass=^rbc$ -fno-caret-diagnostics -S -emit-llvm %s -o %t.ll 2>&1 | FileCheck %s --check-prefix=LEVEL
// RUN: FileCheck %s < %t.ll
// RUN: %like-stock %t %rbc-clang -- %s
#include <stdio.h>
volatile unsigned sink;
#define STEP if (x % 7 == 3) sink = x * 5; else x += sink >> 2;
#define TEN STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP
#define MANY TEN TEN TEN TEN TEN TEN TEN TEN TEN TEN
static unsigned mix(unsigned x) { return x * 31 + (x >> 3); }

// A hot loop leaves a cold function.
// LEVEL-DAG: part 1 of 'mostly_cold' got level {{[34]}}
// LEVEL-DAG: remark: 'mostly_cold' got level 1
// CHECK-LABEL: define {{.*}}@mostly_cold(
// CHECK: call {{.*}}@mostly_cold.region
__attribute__((noinline)) unsigned mostly_cold(unsigned x, int n) {
  MANY
  unsigned sum = 0;
  for (int i = 0; i < n; i++)
    sum = mix(sum + i);
  MANY
  return x + sum;
}

// A cold branch leaves a hot function, and the hot call is inlined.
// LEVEL-DAG: remark: 'mostly_hot' got level {{[34]}}
// LEVEL-DAG: part 1 of 'mostly_hot' got level 1
// CHECK-LABEL: define {{.*}}@mostly_hot(
// CHECK-NOT: @mix
// CHECK: call {{.*}}@mostly_hot.region
// CHECK-NOT: @mix
__attribute__((noinline)) unsigned mostly_hot(unsigned x, int rare) {
  if (rare) { MANY MANY }
  return mix(x);
}

// In a function of ordinary size, outlining does not pay.
// CHECK-LABEL: define {{.*}}@dont_outline_from_a_small_function(
// CHECK-NOT: .region
// CHECK-LABEL: define {{.*}}@main(
__attribute__((noinline)) unsigned dont_outline_from_a_small_function(unsigned x, int rare) {
  if (rare) { TEN }
  return mix(x);
}

int main(int argc, char **argv) {
  unsigned x = mostly_cold(argc, 1000000);
  for (int i = 0; i < 1000000; i++)
    x = dont_outline_from_a_small_function(mostly_hot(x, argc > 1 && i % 9 == 0), argc > 1);
  printf("%u\n", x);
}
