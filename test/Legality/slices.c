// Of a huge function, only a copy of the code up to a reference is simplified.
// DEFINE: %{compile} = %rbc-clang -O2 -mllvm -rbc-level=1 -c %s -o %t.o -Xclang -fdebug-pass-manager
// DEFINE: %{simplified} = 2>&1 | grep 'Running pass: GVNPass' | FileCheck %s --implicit-check-not=GVN
// DEFINE: %{symbols} = llvm-nm %t.o | FileCheck %s --check-prefix=NM --implicit-check-not=slice --implicit-check-not=absent
// RUN: %{compile} %{simplified} && %{symbols}
// RUN: %{compile} -g -fexceptions %{simplified} && %{symbols}
// CHECK: GVNPass on huge.slice
// NM: U present

// If the copy loses the reference, the rest may still have one.
// RUN: %{compile} -DDEAD %{simplified} --check-prefixes=CHECK,WHOLE && %{symbols}
// WHOLE: GVNPass on huge (

// A slice stands for its function only while that is needed.
// RUN: %rbc-clang -O2 -mllvm -rbc-level=1 -DUNUSED -c %s -o %t.o && llvm-nm -u %t.o | count 0
#define TIMES4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#include "Inputs/never.inc"
volatile int input, sink;
void present(int), in_a_case(int), absent(int);
static void release(int *p) { sink = *p; }

#ifdef UNUSED
static int huge(int x);
int caller(int x) { return NEVER(x) ? huge(x) + huge(input) : 0; }
static
#endif
int huge(int x) {
  __attribute__((cleanup(release))) int total = input;
  for (int i = 0; i < 3; i++) total += input;
  present(x);
#ifdef DEAD
  if (NEVER(x)) absent(x);
#endif
  while (input)
    switch (input) {
    case 1: in_a_case(x); break;
    case 2: TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(sink = input * x + 1;))))) break;
    }
  return total;
}
