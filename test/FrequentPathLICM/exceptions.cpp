// Calls on the frequent path and on a rare one throw, to a handler in the loop
// and to one outside it. Both handlers read the hoisted value.
//
// RUN: clang++ -fprofile-instr-generate=%t.raw %s -o %t && %t > %t.expected
// RUN: llvm-profdata merge %t.raw -o %t.counts
// RUN: %rbc-clangxx -O2 -g -mllvm -rbc-only=fplicm -fprofile-instr-use=%t.counts \
// RUN:   -Rpass=fplicm %s -o %t 2>&1 | FileCheck %s
// RUN: %t | diff - %t.expected
// CHECK: remark: loop re-entered

extern "C" int printf(const char *, ...);

[[gnu::noinline]] int check(int I) {
  if (I % 1000 == 999)
    throw I;
  return I & 7;
}

[[gnu::noinline]] int nextDivisor(int I) {
  if (I > 8000)
    throw 1.0;
  return I / 100 + 1;
}

int main() {
  long Sum = 0;
  int Divisor = 3, Share = 0;
  try {
    for (int I = 0;; ++I) {
      Share = 100000 / Divisor + 7777 % (Divisor + 1);
      try {
        Sum += check(I) * Share;
      } catch (int) {
        Sum -= Share;
        Divisor = 0;
        Divisor = nextDivisor(I);
      }
    }
  } catch (double) {
    printf("%ld %d %d\n", Sum, Share, Divisor);
  }
}
