// A pipelined counted loop tests its counter once a trip, and is right for each
// remainder and at the ends of the counter's range.
// RUN: %train
// RUN: %bitcode -fprofile-instr-use=%t.profdata %s -o %t.bc
// RUN: rbc-sim -verify -mdes=impact-8 -rbc-level=6 -mdes-set=pipelining=modulo -listing=%t.s %t.bc
// RUN: FileCheck %s < %t.s
// CHECK-LABEL: function up
// CHECK:       kernel, interval
// CHECK:       branch.{{ule|ugt}} r{{[0-9]+}}, 7,
// CHECK-LABEL: function strided
// CHECK:       branch.{{ule|ugt}}{{.*}}, 21,
// CHECK-LABEL: function down
// CHECK:       branch.{{ule|ugt}}{{.*}}, 7,
// CHECK-LABEL: function main
#include <limits.h>
#include <string.h>
#define APART __attribute__((noinline))
enum { Size = 900 };

APART void up(long from, long to, const int *restrict p, int *restrict q) {
  for (long i = from; i < to; i++)
    q[i] += 3 * p[i];
}
APART void strided(int from, int to, int *restrict q) {
  for (int i = from; i < to; i += 3)
    *q++ += i * (unsigned)to;
}
APART void down(long from, long to, const int *restrict p, int *restrict q) {
  for (long i = from; i > to; i--)
    q[i] += 3 * p[i];
}

int p[Size], q[Size];
int main(void) {
  for (int i = 0; i < Size; i++)
    p[i] = i + 1;
  for (int n = 0; n < Size - 2; n++) {
    memset(q, 0, sizeof q);
    up(1, n + 1, p, q);
    down(n, 0, p, q);
    for (int i = 0; i < Size; i++)
      if (q[i] != (i && i <= n ? 6 * (i + 1) : 0))
        return 1;
    memset(q, 0, sizeof q);
    int from = INT_MAX - 3 * n, to = INT_MAX - n % 3;
    strided(from, to, q);
    for (int i = 0; i < Size; i++)
      if (q[i] != (i < n ? (from + 3u * i) * to : 0))
        return 2;
  }
}
