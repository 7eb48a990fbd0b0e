// Flatten cannot inline a whole cycle. The host must not go on with it, since no pass
// would follow to make the new calls jumps.
// RUN: %like-stock %t %rbc-clang -- %s
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -Rpass=^inline$ -c %s -o %t.o 2>&1 | count 0
#include "Inputs/padding.inc"

long odd(long n);
int shared;
static void fetch(int *out) { __builtin_memcpy(out, &shared, sizeof *out); }
__attribute__((flatten)) long even(long n) {
  if (!n) return 1;
  int value;
  fetch(&value);
  sink = value;
  return odd(n - 1);
}
__attribute__((noinline)) long odd(long n) {
  if (!n) return 0;
  long result = even(n - 1);
  return result;
}

int main(int argc, char **argv) { return argc > 1 && !even(input * 2000000); }
