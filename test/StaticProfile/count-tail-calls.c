// No counter follows a tail call, so deep recursion still needs no stack.
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='rbc-instrument<edges>' %t.bc -o %t.edges.bc
// RUN: clang -O2 -fprofile-generate %t.edges.bc -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %t 20000000
// RUN: %opt -passes='rbc-instrument<blocks>' %t.bc -o %t.blocks.bc
// RUN: clang -O2 -fprofile-generate %t.blocks.bc -o %t
// RUN: env LLVM_PROFILE_FILE=%t.profraw %t 20000000
// RUN: %check-profile %s 100

#include <stdlib.h>

volatile long sink;

long plain(long n) {
  if (n < 0)
    exit(1);
  if (n == 0)
    return sink;
  ++sink;
  return plain(n - 1);
}

long fromInnerScope(long n) {
  if (n < 0)
    exit(1);
  {
    long next = n - 1;
    if (next > 0)
      return fromInnerScope(next);
  }
  if (sink)
    ++sink;
  return sink;
}

long required(long n) {
  if (n == 0)
    return sink;
  __attribute__((musttail)) return required(n - 1);
}

int main(int argc, char **argv) {
  long n = atol(argv[1]);
  return plain(n) + fromInnerScope(n) + required(n) != 3 * n + 2;
}
