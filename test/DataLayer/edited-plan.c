// A plan's decisions are followed with no driver, and checked like a driver's.
// REQUIRES: x86_64
// RUN: %rbc-clang -O2 -Werror -mllvm -rbc-plan=%S/Inputs/edited-plan.json \
// RUN:   -Rpass='loop-(unroll|vectorize)|inline' -c %s -o %t.o 2>&1 | \
// RUN:   FileCheck %s --implicit-check-not="'twice' inlined"

// CHECK-DAG: unrolled loop by a factor of 3
void prefix(long *a, int n) {
  for (int i = 1; i < n; ++i)
    a[i] += a[i - 1];
}

// CHECK-DAG: vectorization width: 16, interleaved count: 1
void add(int *restrict a, int *restrict b, int n) {
  for (int i = 0; i < n; ++i)
    a[i] += b[i];
}

// CHECK-DAG: note: the plan's vector_factor at loop 'loop1' of 'sum' is ignored: it would reorder floating-point operations
float sum(float *a, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i)
    total += a[i];
  return total;
}

// CHECK-DAG: note: the plan's inline at call 'thrice' of 'caller' is ignored: the compile never came to it
static int twice(int x) { return 2 * x; }
int caller(int x) { return twice(x) + 1; }
