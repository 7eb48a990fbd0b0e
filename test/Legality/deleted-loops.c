// Stock deletes these loops, so the program ends.
// RUN: %like-stock %t %rbc-clang -- %s

// A nest gets the host's simplification only if it may have a formula.
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -c %s -o %t.o -Xclang -fdebug-pass-manager 2>&1 \
// RUN:   | grep 'Running pass: GVNPass' | FileCheck %s --implicit-check-not=hashed
// CHECK: on summed
#define NEST(name, ...) unsigned name(unsigned x, unsigned n) { \
  for (unsigned i = 0; i < n; i++) for (unsigned j = 0; j < n; j++) x = __VA_ARGS__; return x; }
NEST(summed, x + j * 33)
NEST(hashed, x * 33 + j)

__attribute__((noinline)) void endless(unsigned x) { while (x != 1) x += 2; }
__attribute__((noinline)) unsigned long counted(unsigned long n) {
  unsigned long sum = 0;
  for (unsigned long i = 0; i < n; i++)
    sum += 3;
  return sum;
}
int main(int argc, char **argv) {
  if (argc == 1)
    return 0;
  endless(argc);
  return counted(1UL << 60 | argc) != 3 * (1UL << 60 | argc);
}
