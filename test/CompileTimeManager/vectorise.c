// A hot counted loop gets the host's loop passes, and they obey the host's flags.
// RUN: %train
// RUN: %rbc-clang -O2 -fprofile-instr-use=%t.profdata -S -emit-llvm %s -o - | FileCheck %s
// RUN: %rbc-clang -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %rbc-clang -O2 -fno-vectorize -fno-slp-vectorize -S -emit-llvm %s -o - | not grep 'x float>'
// CHECK: fadd <{{[0-9]+}} x float>
float a[1000], b[1000];
__attribute__((noinline)) void add(int n) { for (int i = 0; i < n; i++) a[i] += b[i]; }
int main(int argc, char **argv) { for (int i = 0; i < 100; i++) add(1000 - argc); }
