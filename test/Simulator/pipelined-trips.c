// Pipelined and predicated loops are right for every short trip count, by each
// of their exits, under each model of speculation and with few registers.
// RUN: clang -O2 %s -o %t && %t > %t.native
// RUN: %bitcode %s -o %t.bc
// DEFINE: %{flags} = -rbc-level=4
// DEFINE: %{check} = rbc-sim -verify -mdes=impact-8 -mdes-set=pipelining=always -pass-remarks=rbc-p %{flags} %t.bc \
// DEFINE:   2> %t.remarks | diff - %t.native && FileCheck %s < %t.remarks
// RUN: %{check}
// REDEFINE: %{flags} = -rbc-level=6
// RUN: %{check}
// REDEFINE: %{flags} = -rbc-level=5 -mdes-set=predication=full -mdes-set=operations.load.latency=7
// RUN: %{check}
// REDEFINE: %{flags} = -rbc-level=6 -mdes-set=predication=full -mdes-set=speculation=sentinel
// RUN: %{check}
// REDEFINE: %{flags} = -rbc-level=5 -mdes-set=speculation=restricted -mdes-set=registers.integer=24
// RUN: %{check}
// CHECK: pipelined a loop in counted
// CHECK: pipelined a loop in side_exits
// CHECK: pipelined a loop in rotating
// CHECK: pipelined a loop in carried
// CHECK: pipelined a loop in branchy
#include <stdio.h>
#define APART __attribute__((noinline))
enum { Size = 48 };

APART long counted(int n, int step, const int *restrict p, int *restrict q) {
  long last = -1;
  for (int i = 0; i < n; i++)
    last = q[i] = p[i] * step + 1;
  return last;
}
APART long side_exits(int n, int stop, const int *restrict p, int *restrict q) {
  long sum = 0;
  for (int i = 0; i < n; i++) {
    if (i == stop)
      return -sum;
    q[i] = sum += 1000 / (stop - i);
    if (p[i] == stop)
      return sum + i;
  }
  return sum;
}
APART long rotating(int n, int a, const int *p) {
  int b = 1, c = 2, x = 3, y = 4;
  for (int i = 0; i < n; i++) {
    int old = a, swap = x;
    a = b, b = c, c = (old + p[i] * x) % 1000;
    x = y, y = swap;
  }
  return a + 2 * b + 3 * c + 4 * x;
}
APART void carried(int n, int *p) {
  for (int i = 0; i + 3 < n; i++)
    p[i + 3] = (p[i] * 5 + p[i + 1]) % 101;
}
APART long branchy(int n, int limit, const int *restrict p, int *restrict q) {
  int kept = 0, odd = 0;
  for (int i = 0; i < n; i++)
    if (p[i] < limit)
      q[kept++] = limit / (limit - p[i]);
    else if (p[i] & 1)
      odd += p[p[i] % Size];
  return kept * 1000 + odd;
}

int main(void) {
  int p[Size], q[Size] = {0};
  for (int n = 0; n <= Size; n++) {
    unsigned long hash = 0;
    for (int k = 0; k <= Size; k++) {
      for (int i = 0; i < Size; i++)
        p[i] = (i * 29 + n) % 53;
      hash = hash * 31 + counted(n, k, p, q) + q[k % Size];
      hash = hash * 31 + side_exits(n, k, p, q) + q[k % Size];
      hash = hash * 31 + rotating(n, k, p) + branchy(n, k, p, q);
      carried(n, p);
      for (int i = 0; i < Size; i++)
        hash = hash * 3 + p[i] + q[i];
    }
    printf("%lu\n", hash);
  }
}
