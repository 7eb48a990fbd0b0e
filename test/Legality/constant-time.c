// A division by a constant takes the same time for every value, as with stock.
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o - | FileCheck %s --implicit-check-not=div
// RUN: %rbc-clang -O2 -mllvm -rbc-level=1 -S %s -o - | FileCheck %s --implicit-check-not=div
// CHECK: mul
unsigned compress(unsigned secret) { return (2 * secret + 1664) / 3329 & 1; }
