// Small matrices run an unchanged copy of the nest, which is chosen once.

// REQUIRES: x86_64
// RUN: clang -O2 -g -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,scev-lite-interchange,scev-lite-interchange' -S %t.ll -o %t.top.ll
// RUN: FileCheck %s < %t.top.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,loop(loop-rotate),scev-lite-interchange' -S %t.ll -o %t.rotated.ll
// RUN: clang %t.ll -o %t && %t > %t.expected
// RUN: clang %t.top.ll -o %t && %t | diff - %t.expected
// RUN: clang %t.rotated.ll -o %t && %t | diff - %t.expected

#include <stdio.h>

#define FOR(i, from, to) for (int i = from; i < to; i++)
#define COLUMN(size)                                                           \
  {                                                                            \
    double sum = 0;                                                            \
    FOR(k, 0, size) sum += a[k * size + j] * a[k * size + i];                  \
    c[i * size + j] = sum;                                                     \
  }

// The test is before the outer loop, and uses the longest row of the triangle.
// CHECK-LABEL: define {{.*}} @triangle(
// CHECK: for.cond.test:
// CHECK: br i1 {{.*}}, label %for.cond.short, label %for.cond
// CHECK-NOT: .short.short
int triangle(int n, double *c, double *a) {
  int i;
  for (i = 0; i < n; i++)
    FOR(j, 0, i) COLUMN(n)
  return i;
}

// A bound in memory is loaded only if the outer loop runs.
// CHECK-LABEL: define {{.*}} @loaded_bound(
// CHECK: br i1 {{.*}}, label %for.cond.short, label %for.cond
int loaded_bound(int n, double *c, double *a, const int *columns) {
  int total = 0;
  FOR(i, 0, n) {
    int before = total * 3 + i;
    FOR(j, 0, *columns) COLUMN(n)
    total = before & 255;
  }
  return total;
}

// The way to the inner loop writes, so it cannot be run early.
// CHECK-LABEL: define {{.*}} @dont_repeat_store(
// CHECK-NOT: for.cond.short
// CHECK: br i1 {{.*}}, label %for.cond{{[0-9]+}}.short, label %strip.test
void dont_repeat_store(int n, double *c, double *a, const int *columns) {
  FOR(i, 0, n) {
    a[i] += 1;
    FOR(j, 0, *columns) COLUMN(n)
  }
}

// Each row has its own length, so only its loop is copied.
// CHECK-LABEL: define {{.*}} @dont_judge_by_first_row(
// CHECK-NOT: for.cond.short
// CHECK: br i1 {{.*}}, label %for.cond{{[0-9]+}}.short, label %strip.test
void dont_judge_by_first_row(int n, double *c, double *a, const int *lengths) {
  FOR(i, 0, n) FOR(j, 0, lengths[i]) COLUMN(n)
}

// CHECK-LABEL: define {{.*}} @dont_copy_for_constant_bound(
// CHECK-NOT: .short
// CHECK: strip.test:
// CHECK-NOT: .short
// CHECK: {{^}}}
void dont_copy_for_constant_bound(double *c, double *a) {
  FOR(i, 0, 40) FOR(j, 0, 40) COLUMN(40)
}

// The check for aliasing widens a range of addresses that starts empty.
// CHECK-LABEL: define {{.*}} @written_column(
// CHECK-DAG: phi i64 [ 4611686018427387903, %strip.bounds
// CHECK-DAG: phi i64 [ -4611686018427387904, %strip.bounds
void written_column(int n, double *c, double *a) {
  FOR(j, 0, n) FOR(k, 0, n) c[k * n + j] += a[k * n + j];
}

double input[1600], output[1600];

static void show(int result) {
  double total = 0;
  FOR(i, 0, 1600) total += output[i] * (i % 7), output[i] = 0;
  printf("%d %a\n", result, total);
}

int main(void) {
  int lengths[40];
  FOR(i, 0, 1600) input[i] = i % 13 / 7.0;
  FOR(n, 0, 41) {
    FOR(i, 0, n) lengths[i] = i * 7 % (n + 1);
    show(triangle(n, output, input));
    show(loaded_bound(n, output, input, n ? &n : NULL));
    written_column(n, output, input);
    dont_repeat_store(n, output, input, &n);
    show(0);
    dont_judge_by_first_row(n, output, input, lengths);
    show(0);
  }
  dont_copy_for_constant_bound(output, input);
  show(0);
}
