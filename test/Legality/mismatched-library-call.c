// A library function that is called with another type is an unknown function.
// RUN: %rbc-clang -O2 -w -mllvm -rbc-level=0 -S -emit-llvm %s -o - | FileCheck %s
// CHECK: call {{.*}}double @strlen
#include <string.h>
void use(double);
void measure(char *text) { use(((double (*)(char *))strlen)(text)); }
