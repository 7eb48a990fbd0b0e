// Where LLVM's DependenceAnalysis finds no dependence of a store on itself,
// ScevLite agrees only if there is none. Each function runs, and counts the
// bytes that it wrote more than once.

// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: opt -passes=sroa,early-cse,simplifycfg,loop-simplify %t.bc -o %t.ssa.bc
// RUN: opt -passes='print<da>' -disable-output %t.ssa.bc 2>&1 | FileCheck %s --check-prefixes=ALL,LLVM
// RUN: %opt -passes='print<scev-lite-deps>' -disable-output %t.ssa.bc 2>&1 | FileCheck %s --check-prefixes=ALL,RBC
// RUN: lli %t.ssa.bc | FileCheck %s --check-prefix=OUTPUT

#include <stdio.h>

// ALL-LABEL: masked_subscript
// ALL: Src: {{ *}}store {{.*}} Dst: {{ *}}store
// LLVM-NEXT: none
// RBC-NEXT: {{output|confused}}
// OUTPUT: masked_subscript: 4 bytes written again
void masked_subscript(char *a, int n) {
  for (int i = 0; i < n; i++)
    a[i & 15]++;
}

// ALL-LABEL: irreducible_cycle
// ALL: Src: {{ *}}store {{.*}} Dst: {{ *}}store
// LLVM-NEXT: none
// RBC-NEXT: {{output|confused}}
// OUTPUT: irreducible_cycle: 8 bytes written again
void irreducible_cycle(char *a, int n) {
  if (n & 1)
    goto resume;
  while (n > 0) {
    for (long i = 0; i < 8; i++)
      a[i]++;
  resume:
    n -= 10;
  }
}

// The subscript may wrap, but not all the way round in five iterations.
// ALL-LABEL: few_iterations
// ALL: Src: {{ *}}store {{.*}} Dst: {{ *}}store
// ALL-NEXT: none
// OUTPUT: few_iterations: 0 bytes written again
void few_iterations(char *a, int n) {
  unsigned place = n;
  for (unsigned value = n * 1000000u; value >= 100; value /= 100, place -= 2)
    a[place]++;
}

// 128 iterations reach each even subscript once, and the next one repeats.
// ALL-LABEL: one_turn
// RBC: Src: {{ *}}store {{.*}} Dst: {{ *}}store
// RBC-NEXT: none
// OUTPUT: one_turn: 0 bytes written again
void one_turn(char *a, int n) {
  unsigned char place = n;
  int i = 0;
  do
    a[place]++;
  while (place += 2, ++i < 128);
}

// ALL-LABEL: dont_miss_second_turn
// RBC: Src: {{ *}}store {{.*}} Dst: {{ *}}store
// RBC-NEXT: {{output|confused}}
// OUTPUT: dont_miss_second_turn: 1 bytes written again
void dont_miss_second_turn(char *a, int n) {
  unsigned char place = n;
  int i = 0;
  do
    a[place]++;
  while (place += 2, ++i < 129);
}

static void run(const char *name, void function(char *, int)) {
  char writes[256] = {0};
  function(writes, 20);
  int again = 0;
  for (int i = 0; i < 256; i++)
    again += writes[i] > 1;
  printf("%s: %d bytes written again\n", name, again);
}

int main(void) {
#define RUN(function) run(#function, function)
  RUN(masked_subscript);
  RUN(irreducible_cycle);
  RUN(few_iterations);
  RUN(one_turn);
  RUN(dont_miss_second_turn);
}
