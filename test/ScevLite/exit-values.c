// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,scev-lite-exit-values' -S %t.ll -o %t.top.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %opt -passes='sroa,early-cse,simplifycfg,loop(loop-rotate),simplifycfg,scev-lite-exit-values' -S %t.ll -o %t.rotated.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: lli %t.ll > %t.expected
// RUN: lli %t.top.ll | diff - %t.expected
// RUN: lli %t.rotated.ll | diff - %t.expected
// RUN: %rbc-clang -O2 -mllvm -rbc-only=scev-lite-exit-values -Rpass=scev-lite %s -o %t 2>&1 | FileCheck %s --check-prefix=ONLY
// RUN: %t | diff - %t.expected
// ONLY: [-Rpass=scev-lite-exit-values]

#include <stdio.h>

#define FOR(i, from, to) for (int i = from; i < to; i++)

unsigned cubic(int n) {
  unsigned sum = 3;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} and deleted the loop
  FOR(i, 0, n) sum += (unsigned)i * i;
  return sum;
}

unsigned rectangle(int n) {
  unsigned sum = 0;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} and deleted the loop
  FOR(i, 0, n) FOR(j, 0, 10) sum += j;
  return sum;
}

int bit_length(unsigned x) {
  int bits = 0;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} and deleted the loop
  for (; x; x >>= 1) bits++;
  return bits;
}

unsigned doubled(unsigned x, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} and deleted the loop
  FOR(i, 0, n) x *= 4;
  return x;
}

int swapped(int a, int b, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} and deleted the loop
  FOR(i, 0, n) { int kept = a; a = b; b = kept; }
  return a;
}

char *dont_delete_stores(char *p, unsigned n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} replaced 1 exit values{{$}}
  while (n--) *p++ = 'x';
  return p;
}

unsigned dont_replace_mixer(unsigned x, int n) {
  FOR(i, 0, n) x += x * x;
  return x;
}

void dont_delete_endless_loop(unsigned n) {
  unsigned i = 0;
again:
  if ((i += 2) != n)
    goto again;
}

int main(void) {
  static char text[100001];
  static const int sizes[] = {-5, 0, 1, 2, 15, 16, 17, 100000};
  for (const int *n = sizes;; n++) {
    printf("%u %u %d %u %d %u %d\n", cubic(*n), rectangle(*n), bit_length(*n),
           doubled(3, *n), swapped(1, 2, *n), dont_replace_mixer(5, *n),
           (int)(dont_delete_stores(text, *n < 0 ? 0 : *n) - text));
    if (*n == 100000)
      break;
  }
}
