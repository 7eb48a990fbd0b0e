// RUN: clang -O1 -emit-llvm -c %s -o %t.bc
// RUN: %opt -disable-output -passes='print<rbc-schedule>' %t.bc 2>&1 | FileCheck %s --check-prefixes=CHECK,ROOMY
// RUN: %opt -disable-output -passes='print<rbc-schedule><registers.integer=16>' %t.bc 2>&1 | FileCheck %s --check-prefixes=CHECK,TIGHT

// CHECK-LABEL: function twenty_live
// ROOMY-NOT:   [sp
// TIGHT:       store [sp
// TIGHT-NOT:   {{r1[4-9]|r[2-9][0-9]}}
#define FOUR(F, n) F(n##0) F(n##1) F(n##2) F(n##3)
#define ALL(F) FOUR(F, 1) FOUR(F, 2) FOUR(F, 3) FOUR(F, 4) FOUR(F, 5)
#define READ(n) long v##n = *p;
#define WRITE(n) *p = v##n;
void twenty_live(volatile long *p) { ALL(READ) ALL(WRITE) }

// What lives across a rare call is saved there, and not on entry.
// CHECK-LABEL: function rare_call
// CHECK:       store [sp{{.*}}], ra
// CHECK-NOT:   store
// CHECK:       return
// CHECK:       store [sp
// CHECK:       call @complain
void complain(void);
long rare_call(long a, long b) {
  if (__builtin_expect(a < 0, 0))
    complain();
  return a * b;
}
