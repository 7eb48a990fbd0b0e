// A choice between two bytes has no branch, whose time would show the condition.
// REQUIRES: x86_64
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o - | FileCheck %s
// RUN: %rbc-clang -O2 -mllvm -rbc-level=1 -S %s -o - | FileCheck %s
// CHECK-LABEL: mask:
// CHECK-NOT: {{^\sj}}
// CHECK: cmov
// CHECK-NOT: {{^\sj}}
// CHECK: ret
unsigned char mask(unsigned secret, unsigned char a, unsigned char b) {
  unsigned char chosen = a;
  if (secret) chosen = b;
  return chosen;
}
