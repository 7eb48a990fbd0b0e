// Stock knows the factors before the addend, and so rounds twice. Only its own
// order of passes gives that, so the file is left to it, whatever its size.
// RUN: %like-stock %t %rbc-clang -- %s
// RUN: %rbc-clang -O2 -Rpass=^rbc$ -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: %rbc-clang -O2 -DEXACT -Rpass=^rbc$ -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefix=EXACT --implicit-check-not='runs whole'
// CHECK: 'main' got level 4 (loop): the host's pipeline runs whole
// EXACT: 'main' got level
#include "Inputs/padding.inc"
#include <stdio.h>

#ifdef EXACT
double table[1000];
int main(void) {
  for (int i = 0; i < 8; i++) table[i] = i * 0.5 + 0.1;
  for (int i = 0; i < 1000; i++) table[i] += i * 0.1 + 0.7;
}
#else
static double tenth(int n) { return n * 0.3 - n * 0.2; }
static void scale(double *to, int n) {
  for (int i = 0; i < 2; i++) to[i] = to[i] * n + 1e-9;
}
int main(void) {
  double a[2] = {0.2, 0.1};
  scale(a, 21);
  printf("%a\n", tenth(3) * (7 * 0.1) - a[1] / 10);
}
#endif
