// A division by a constant takes the same time for every value, as with stock.
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o - | FileCheck %s --implicit-check-not=div
// RUN: %rbc-clang -O2 -mllvm -rbc-level=1 -S %s -o - | FileCheck %s --implicit-check-not=div
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -g -gsplit-dwarf -c %s -o %t.o
// RUN: llvm-objdump -d --no-leading-addr %t.o | FileCheck %s --implicit-check-not=div
// CHECK: mul
unsigned compress(unsigned secret) { return (2 * secret + 1664) / 3329 & 1; }
_Noreturn void fail(unsigned);
void never_returns(unsigned secret) { fail(secret / 3329); }
