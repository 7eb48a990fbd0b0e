// A function with a record in the profile exists, so it needs no witness.
// RUN: clang -O2 -fprofile-instr-generate=%t.profraw -DOTHER_FILE -c %s -o %t.other.o
// RUN: clang -O2 -fprofile-instr-generate=%t.profraw %s %t.other.o -o %t.train && %t.train
// RUN: llvm-profdata merge %t.profraw -o %t.profdata
// DEFINE: %{compile} = %rbc-clang -O2 -mllvm -rbc-level=1 -c %s -Xclang -fdebug-pass-manager
// DEFINE: %{simplified} = 2>&1 | grep 'Running pass: GVNPass' | FileCheck %s
// RUN: %{compile} -o %t.o %{simplified} --check-prefix=UNKNOWN
// RUN: %{compile} -fprofile-instr-use=%t.profdata -mllvm -rbc-write-plan=%t.json -o %t.o \
// RUN:   %{simplified} --implicit-check-not=calls_recorded
// UNKNOWN: on calls_recorded

// A body that is only there to be inlined has a record too.
// CHECK: on calls_inline_only

// A plan that stands in for the profile says so too.
// RUN: %{compile} -mllvm -rbc-plan=%t.json -o %t.planned.o %{simplified} --implicit-check-not=calls_recorded
// RUN: cmp %t.o %t.planned.o
void recorded(int);
#ifdef OTHER_FILE
void recorded(int x) {}
void inline_only(int x) {}
#else
#include "Inputs/padding.inc"
inline void inline_only(int x) { TIMES4(TIMES4(TIMES4(TIMES4(sink = x;)))) }
void calls_recorded(int x) { recorded(x); }
void calls_inline_only(int x) { inline_only(x); }
int main(void) { recorded(0); inline_only(0); }
#endif
