// Code after a slice's end can make a reference dead, unless it has a lasting effect.
// RUN: %rbc-clangxx -O2 -fno-rtti -mllvm -rbc-level=0 -c %s -o %t.o && llvm-nm -u %t.o | FileCheck %s \
// RUN:   --implicit-check-not=Limits --implicit-check-not=Base --implicit-check-not=absent
// CHECK: U _Znwm
#include "Inputs/never.inc"
#include "Inputs/padding.inc"
#include <algorithm>
#define HUGE_REST TIMES4(TIMES4(TIMES4(TIMES4(TIMES4(sink = input + 1;)))))

struct Limits { static const int Min = 1, Max = 64; };
int selected(int n) { n = std::clamp(n, Limits::Min, Limits::Max); HUGE_REST return n; }

struct Base { virtual int f(); Base() { sink = input; } };
struct Derived : Base { int f() override { return 0; } };
Base *overwritten() { Base *made = new Derived; HUGE_REST return made; }

[[gnu::pure]] int absent(int);
void unused_result(int x) { int level = absent(x); HUGE_REST if (NEVER(x)) sink = level; }
