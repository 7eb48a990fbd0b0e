// A load passes a store that might change its bytes, and the result is right
// where that store does.
// RUN: %everywhere %s %t
// RUN: %bitcode %s -o %t.bc
// DEFINE: %{list} = rbc-sim -rbc-level=6 -listing=- %t.bc
// RUN: %{list} -mdes=impact-8 | FileCheck %s
// RUN: %{list} -mdes=impact-8 -mdes-set=speculation=restricted | FileCheck %s --check-prefix=NEVER
// RUN: %{list} -mdes=impact-1 | FileCheck %s --check-prefix=NARROW
// NEVER-NOT: .early
#include <stdio.h>
#define APART __attribute__((noinline))

// CHECK-LABEL: function once
// CHECK:       [[GUESS:r[0-9]+]] = load.early [r1]
// CHECK:       mul [[GUESS]],
// CHECK:       store [r0]
// CHECK:       [[TRUE:r[0-9]+]] = load [r1]
// CHECK:       branch.ne [[GUESS]], [[TRUE]],
APART unsigned long once(unsigned long *p, const unsigned long *q, unsigned long x) {
  *p = x / (x % 5 + 1);
  return *q * *q * 7;
}

// CHECK-LABEL: function chain
// CHECK:       load.early
// NARROW-LABEL: function chain
// NARROW-NOT:   .early
// NARROW:       function dont_guess_in_one_array
APART void chain(unsigned long *to, const unsigned long *from, long n) {
  for (long i = 0; i < n; i++)
    to[i] = ((from[i] + 1 ^ 5) + 3 ^ 9) + 7 ^ 17;
}

// CHECK-LABEL: function dont_guess_in_one_array
// CHECK-NOT:   .early
APART unsigned long dont_guess_in_one_array(unsigned long *p, long i, long j, unsigned long x) {
  p[i] = x / (x % 5 + 1);
  return p[j] * p[j] * 7;
}

// CHECK-LABEL: function dont_load_volatile_twice
// CHECK-NOT:   .early
// CHECK-LABEL: function main
APART unsigned long dont_load_volatile_twice(unsigned long *p, volatile unsigned long *q, unsigned long x) {
  *p = x / (x % 5 + 1);
  x = *q;
  return x * x * 7;
}

int main(void) {
  unsigned long cells[64], sum = 0;
  for (int apart = -9; apart <= 9; apart++)
    for (int n = 0; n < 20; n++) {
      for (int i = 0; i < 64; i++)
        cells[i] = i * i;
      chain(cells + 10 + apart, cells + 10, n);
      sum += once(cells + 10 + apart, cells + 10, sum);
      for (int i = 0; i < 64; i++)
        sum = sum * 31 + cells[i];
    }
  printf("%lu\n", sum);
}
