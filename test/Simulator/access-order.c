// Under -verify, the addresses of the run check what the alias analysis said.
// RUN: %bitcode %s -o %t.bc
// RUN: rbc-sim -verify -rbc-level=4 %t.bc
// RUN: not rbc-sim -verify -rbc-level=4 %t.bc -- overlap 2>&1 | FileCheck %s
// CHECK: function 'update': '{{.*}}load{{.*}}' was moved above 'store{{.*}}', but they touch the same bytes
long cells[2];

__attribute__((noinline)) long update(long *restrict to, long *restrict from, long x) {
  *to = x * x * x;
  return *from * 3;
}

int main(int argc, char **argv) { return update(cells, cells + 2 - argc, argc) == 1; }
