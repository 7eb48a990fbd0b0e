// Where stock works out a * b + c at compile time, it rounds otherwise than the
// processor would. So rbc works out the same ones.
// RUN: %like-stock %t %rbc-clang -- %s -lm
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -Rpass=^rbc$ -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s
#include "Inputs/padding.inc"
#include <math.h>
#include <stdio.h>
#define APART __attribute__((noinline))

// Only the optimiser finds that this is a constant.
static double tenth = 0.1;

APART double series(void) {
  double sum = tenth;
  for (int i = 1; i < 8; i++) sum = sum * 0.7 - tenth * i;
  return sum;
}

APART double polynomial(void) {
  static const double terms[] = {0.1, 0.7, -0.3, 1.9, -0.2057};
  double value = 0;
  for (int i = 0; i < 5; i++) value = value * tenth + terms[i];
  return value;
}

APART double local_arrays(void) {
  double a[3] = {tenth, 0.2, 0.3}, b[3], dot = -0.2;
  for (int i = 0; i < 3; i++) b[i] = sqrt(a[i]);
  for (int i = 0; i < 3; i++) dot += a[i] * b[i];
  return dot;
}

// Stock folds this once it is vectorised, which its profile may prevent.
// CHECK-DAG: 'vectorised' got level 4 (loop): its rounding depends on the passes
double table[32];
APART void vectorised(void) {
  for (int i = 0; i < 32; i++) table[i] = i * tenth - 0.7;
}

// CHECK-DAG: 'of_input' got level 0
APART double of_input(const double *x, double y) { return x[0] * y + 0.1; }
// CHECK-DAG: 'unknown_count' got level 0
APART void unknown_count(int n) {
  for (int i = 0; i < n; i++) table[i] = i * 0.1 - 0.7;
}

int main(int argc, char **argv) {
  if (argc == 1) return 0;
  printf("%a %a %a\n", series(), polynomial(), local_arrays());
}
