// At -O1, stock evaluates this constructor only because of the order of its
// passes. The check against stock notices if rbc's order does not.
// RUN: %rbc-clang -O1 -mllvm -rbc-level=2 -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=init_array
// CHECK:      {{^}}value:
// CHECK-NEXT: .long 9
int value;
static int down(int n, int v) { return n ? down(n - 1, v) : v; }
__attribute__((constructor)) static void start(void) {
  int x = 5;
  value = down(x & 3, 9);
}
