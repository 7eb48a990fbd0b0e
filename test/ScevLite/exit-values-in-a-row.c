// Dead loops are deleted together, and each may be the next one's way in.
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: %opt -verify-each %t.bc -S -o %t.ll \
// RUN:   -passes='sroa,simplifycfg,scev-lite-exit-values,verify<domtree>,print<loops>' 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='Loop at'
// RUN: clang -w %t.ll -o %t && %t

// CHECK: Loop info for function 'count'
// CHECK-NEXT: Loop at depth 1
volatile int sink;
int count(int n) {
  int a = 0, b = 0;
  while (a < n)
    ++a;
  while (b < a)
    ++b;
  for (int turn = 0; turn < 3; ++turn) {
    for (int i = 0; i < 5; ++i)
      a += 2;
    for (int i = 0; i < 7; ++i)
      b += 3;
    sink = a;
  }
  return a + b;
}

int main(void) { return count(10) != 113 || count(-1) != 93; }
