// One chain of references to each outside symbol is simplified: the cheapest. The
// others follow only if that one loses its reference.
// RUN: %rbc-clang -O2 -mllvm -rbc-level=1 -c %s -o %t.o -Xclang -fdebug-pass-manager 2>&1 \
// RUN:   | grep 'Running pass: GVNPass' | FileCheck %s --implicit-check-not=dont_
// RUN: llvm-nm -u %t.o | FileCheck %s --check-prefix=NEEDS --implicit-check-not=absent
// NEEDS: U present
#include "Inputs/padding.inc"
#include <stdio.h>
#define APART __attribute__((noinline))
void present(int), through_static(int), through_table(int), after_a_miss(int), absent(int);
#include "Inputs/never.inc"

// CHECK-DAG: on cheapest
void dont_simplify_a_dearer_user(int x) { TIMES4(sink = input;) present(x); }
void cheapest(int x) { present(x); }

// CHECK-DAG: on local_user
// CHECK-DAG: on its_caller
APART static void local_user(int x) { through_static(x); }
void dont_simplify_a_dearer_caller(int x) { TIMES4(sink = input;) local_user(x); }
void its_caller(int x) { local_user(x); }

// CHECK-DAG: on reads_table
static void (*const table[])(int) = {through_table, 0};
void reads_table(int x) { table[x](x); }

// CHECK-DAG: on first_try
// CHECK-DAG: on second_try
void first_try(int x) { if (NEVER(x)) after_a_miss(x); }
void second_try(int x) { TIMES4(TIMES4(sink = input;)) after_a_miss(x); }
void dont_simplify_a_third(int x) { TIMES4(TIMES4(sink = input + x;)) after_a_miss(x); }

// CHECK-DAG: on dead4
#define DEAD(name) void name(int x) { if (NEVER(x)) absent(x); }
DEAD(dead1) DEAD(dead2) DEAD(dead3) DEAD(dead4)

void dont_simplify_for_the_c_library(int x) { printf("%d", x); }
