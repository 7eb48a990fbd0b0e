// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,scev-lite-fold' -S %t.ll -o %t.top.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %opt -passes='sroa,early-cse,simplifycfg,loop(loop-rotate),simplifycfg,scev-lite-fold' -S %t.ll -o %t.rotated.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: lli %t.ll > %t.expected
// RUN: lli %t.top.ll | diff - %t.expected
// RUN: lli %t.rotated.ll | diff - %t.expected
// RUN: %rbc-clang -O2 -mllvm -rbc-only=scev-lite-fold -Rpass=scev-lite %s -o %t 2>&1 | FileCheck %s --check-prefix=ONLY
// RUN: %t | diff - %t.expected
// ONLY: [-Rpass=scev-lite-fold]

#include <stdio.h>

#define FOR(i, from, to) for (int i = from; i < to; i++)

volatile int hits;

void constant_range(void) {
  FOR(i, 0, 100)
    // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} always false
    if (3 * i > 300) hits++;
}

void monotonic(int n) {
  int kept = 5;
  FOR(i, 0, n) {
    if (hits % 2) kept += 2;
    // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} always true
    if (kept > 4) hits++;
  }
}

void bounds_check(int n) {
  FOR(i, 0, n) FOR(j, 0, i)
    // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} always true
    if (i * n + j < n * n) hits++;
}

void dont_fold_last_iteration(void) {
  FOR(i, 0, 100) if (i > 98) hits++;
}

void dont_fold_wrapping(void) {
  unsigned char c = 200;
  FOR(i, 0, 100) if (c++ >= 200) hits++;
}

void dont_fold_other_bound(int n, int m) {
  FOR(i, 0, n) if (i < m) hits++;
}

int main(void) {
  constant_range();
  monotonic(9);
  bounds_check(hits);
  dont_fold_last_iteration();
  dont_fold_wrapping();
  dont_fold_other_bound(9, 4);
  printf("%d\n", hits);
}
