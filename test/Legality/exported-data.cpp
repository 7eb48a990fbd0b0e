// Stock unrolls the loop, and a shared library does not export the table.
// RUN: %rbc-clang -O2 -fPIC -mllvm -rbc-level=0 -c %s -o %t.o
// RUN: llvm-nm -C %t.o | FileCheck %s --implicit-check-not=weights
// CHECK: T sum
template <class T> struct Table { static constexpr T weights[4] = {1, 2, 3, 4}; };
int sum(int x) {
  int total = 0;
  for (int w : Table<int>::weights) total += w * x;
  return total;
}
