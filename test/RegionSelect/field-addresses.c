// A cold part is given the object, and not the address of each field that the hot
// code has used, which would each take a register there.
// RUN: %train
// RUN: %rbc-clang -O2 -fprofile-instr-use=%t.profdata -mllvm -rbc-min-region-size=1 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %like-stock %t %rbc-clang -- -g %s
#include <stdio.h>
struct Totals { unsigned first, second; struct { unsigned low, high; } inner; };
#define STEP if (t->second % 7 == 3) t->inner.high *= 5; else t->first += t->inner.high >> 2;
#define FIVE STEP STEP STEP STEP STEP

// CHECK-LABEL: define {{.*}}@add(
// CHECK: call void @add.region(ptr {{(nonnull )?}}%0{{(, i32 %[0-9]+)*}})
__attribute__((noinline)) void add(struct Totals *t, int rare) {
  t->first += 3;
  t->second ^= t->first;
  t->inner.high += t->second;
  if (rare) { FIVE FIVE }
}

int main(int argc, char **argv) {
  struct Totals t = {0};
  for (int i = 0; i < 1000000; i++)
    add(&t, argc > 1 && i % 9 == 0);
  printf("%u %u %u\n", t.first, t.second, t.inner.high);
}
