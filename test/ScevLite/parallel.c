// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,scev-lite-parallel' -S %t.ll -o %t.top.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %opt -passes='sroa,early-cse,simplifycfg,loop(loop-rotate),simplifycfg,scev-lite-parallel' -S %t.ll -o %t.rotated.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: lli %t.ll > %t.expected
// RUN: lli %t.top.ll | diff - %t.expected
// RUN: lli %t.rotated.ll | diff - %t.expected
// RUN: %rbc-clang -O2 -mllvm -rbc-only=scev-lite-parallel -Rpass=scev-lite %s -o %t 2>&1 | FileCheck %s --check-prefix=ONLY
// RUN: %t | diff - %t.expected
// ONLY: [-Rpass=scev-lite-parallel]

#include <stdio.h>

#define FOR(i, from, to) for (int i = from; i < to; i++)

void mirror(int *x, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} marked the loop as parallel
  FOR(i, 0, n) x[2 * n - 1 - i] += x[i];
}

void symmetrise(int *m, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} marked the loop as parallel
  FOR(i, 0, n) FOR(j, 0, i) m[i * n + j] += m[j * n + i];
}

void dont_mark_carried(int *x, int n, int gap) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} not marked
  FOR(i, 0, n) x[i + gap] += x[i];
}

void dont_mark_reload(int *x, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} not marked
  FOR(i, 0, n) { x[2 * i] = i; x[2 * i + 1] = ((char *)x)[8L * i]; }
}

void dont_mark_volatile(volatile int *x, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} not marked
  FOR(i, 0, n) x[i + n] = x[i];
}

int main(void) {
  static int x[1600];
  volatile int n = 40;
  dont_mark_reload(x, 20 * n);
  mirror(x, n);
  symmetrise(x, n);
  dont_mark_carried(x, n, n / 40);
  unsigned hash = 0;
  FOR(i, 0, 1600) hash = hash * 31 + x[i];
  printf("%u\n", hash);
}
