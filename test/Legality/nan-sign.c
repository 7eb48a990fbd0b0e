// Worked out at compile time, 0/0 prints as "nan". On x86 it otherwise prints as "-nan".
// RUN: %like-stock %t %rbc-clang -- %s
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -Rpass=^rbc$ -c %s -o %t.o 2>&1 | FileCheck %s
#include "Inputs/padding.inc"
#include <stdio.h>
#define APART __attribute__((noinline))

APART double mean_of_none(void) {
  double values[4] = {1, 2, 3, 4}, sum = 0, count = 0;
  for (int i = 0; i < 4; i++) if (values[i] < 0) sum += values[i], count++;
  return sum / count;
}

// CHECK-DAG: 'of_input' got level 0
APART double of_input(const double *x) { return x[0] / x[1]; }

int main(int argc, char **argv) {
  if (argc > 1) printf("%f\n", mean_of_none());
}
