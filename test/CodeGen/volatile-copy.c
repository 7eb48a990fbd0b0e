// A volatile copy writes each byte once.
// REQUIRES: x86_64
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o - | FileCheck %s
struct Registers { unsigned a, b, c; };
// CHECK-LABEL: program:
// CHECK: movq %r{{..}}, (%r{{..}})
// CHECK: movl %e{{..}}, 8(%r{{..}})
void program(volatile struct Registers *device, struct Registers *from) { *device = *from; }
