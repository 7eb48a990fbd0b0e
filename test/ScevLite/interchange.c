// REQUIRES: x86_64
// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,scev-lite-interchange' -S %t.ll -o %t.top.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: %opt -passes='sroa,early-cse,simplifycfg,loop(loop-rotate),simplifycfg,scev-lite-interchange' -S %t.ll -o %t.rotated.ll \
// RUN:   -pass-remarks=scev-lite -pass-remarks-missed=scev-lite 2>&1 | FileCheck %s --implicit-check-not=remark
// RUN: lli %t.ll > %t.expected
// RUN: lli %t.top.ll | diff - %t.expected
// RUN: lli %t.rotated.ll | diff - %t.expected
// RUN: %rbc-clang -O2 -mllvm -rbc-only=scev-lite-interchange -Rpass=scev-lite %s -o %t 2>&1 | FileCheck %s --check-prefix=ONLY
// RUN: %t | diff - %t.expected
// ONLY: [-Rpass=scev-lite-interchange]

#include <stdio.h>

#define FOR(i, from, to) for (int i = from; i < to; i++)

enum { N = 20 };
int a[N][N], b[N][N], c[N][N], cube[N][N][N];
float f[N][N];

void columns(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} made this loop innermost
  FOR(j, 0, N) FOR(i, 1, N - 3) a[i][j] = a[i - 1][j] * 3 + i - j;
}

void symbolic(int *p, int rows, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} made this loop innermost
  FOR(j, 0, n) FOR(i, 0, rows) p[i * n + j] += i ^ j;
}

int reduction(int n) {
  int sum = 1;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} made this loop innermost
  FOR(j, 0, n) FOR(i, 0, n) sum += b[i][j] * j;
  return sum;
}

void multiply(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} made this loop innermost
  FOR(i, 0, N) FOR(j, 0, N) FOR(k, 0, N) c[i][j] += b[i][k] * b[k][j];
}

void three_deep(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} made this loop innermost
  FOR(i, 0, N) FOR(j, 0, 5) FOR(k, 2, N) cube[k][j][i] = i + 2 * j + 3 * k;
}

void dont_reverse_dependence(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} an iteration depends on an earlier one
  FOR(j, 1, N) FOR(i, 0, N - 1) b[i][j] = b[i + 1][j - 1] + i;
}

void may_alias(int (*p)[N], int (*q)[N]) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} in strips of 16 iterations, behind a run-time check
  FOR(j, 0, N) FOR(i, 0, N - 1) p[i][j] = q[i][j] + 1;
}

float dont_reorder_floats(void) {
  float sum = 0;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} a value is carried
  FOR(j, 0, N) FOR(i, 0, N) sum += f[i][j];
  return sum;
}

unsigned dont_reorder_hash(void) {
  unsigned hash = 0;
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} a value is carried
  FOR(j, 0, N) FOR(i, 0, N) hash = hash * 31 + a[i][j] + b[i][j] + c[i][j] + cube[i][3][j];
  return hash;
}

void dont_swap_triangle(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} a trip count is unknown or varies
  FOR(j, 0, N) FOR(i, 0, j) a[i][j]++;
}

void imperfect(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} in strips of 16 iterations{{$}}
  FOR(j, 0, N) { c[0][j] = 0; FOR(i, 0, N) a[i][j]++; }
}

struct matrix { int rows, columns; float *data; };
void bounds_in_memory(struct matrix *sums, struct matrix *m) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} in strips of 16 iterations, behind a run-time check
  FOR(j, 0, m->columns) {
    float sum = 0;
    FOR(i, 0, m->rows) sum += m->data[i * m->columns + j];
    sums->data[j] = sum;
  }
}

void dont_trust_a_bound_that_may_change(int *p, int *rows) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} a store may change an address or a bound
  FOR(j, 0, N) FOR(i, 0, *rows) p[i * N + j] = 0;
}

void dont_run_dependent_lanes(int *p, int n) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} an iteration depends on an earlier one
  FOR(j, 0, n) { c[0][j + 1] = c[0][j]; FOR(i, 0, n) p[i * N + j]++; }
}

void dont_let_lanes_diverge(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} the nest is not perfect
  FOR(j, 0, N) { c[0][j] = 0; FOR(i, 0, N) if (a[i][j]) b[i][j]++; }
}

__attribute__((minsize)) void dont_grow_small_code(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} the nest is not perfect
  FOR(j, 0, N) { c[0][j] = 0; FOR(i, 0, N) a[i][j]++; }
}

void dont_reorder_calls(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} other effects than stores
  FOR(j, 0, N) FOR(i, 0, N) printf("%d ", a[i][j]);
}

void dont_override_pragma(void) {
  // CHECK: remark: {{.*}}:[[@LINE+1]]:{{.*}} has a pragma
  FOR(j, 0, N)
#pragma unroll 2
    FOR(i, 0, N) a[i][j]++;
}

void dont_swap_good_order(void) { FOR(i, 0, N) FOR(j, 0, N) b[i][j] = i * j - 7; }
void dont_make_inner_loop_short(void) { FOR(j, 0, 3) FOR(i, 0, N) a[i][j]++; }

int main(void) {
  dont_swap_good_order();
  columns();
  symbolic(&b[0][0], 7, 13);
  symbolic(&b[0][0], 0, 13);
  symbolic(&b[0][0], -1, 13);
  symbolic(&b[0][0], 7, 0);
  multiply();
  three_deep();
  dont_reverse_dependence();
  may_alias(b + 1, b);
  may_alias((int (*)[N])&b[0][1], b);
  may_alias(a, b);
  imperfect();
  struct matrix m = {N, N - 1, &f[0][0]}, rest = {1, N - 1, &f[N - 1][0]};
  FOR(i, 0, N * N) f[i / N][i % N] = 1.0f / (i + 1);
  bounds_in_memory(&rest, &m);
  printf("%a %a\n", f[N - 1][3], f[N - 1][17]);
  dont_reorder_calls();
  printf("%d %d %u\n", reduction(17), reduction(0), dont_reorder_hash());
}
