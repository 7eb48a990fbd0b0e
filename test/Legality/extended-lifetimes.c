// -Og keeps a variable alive to the end of its scope, at every level.
// RUN: %rbc-clang -Og -g -mllvm -rbc-level=0 -S %s -o - | FileCheck %s
// CHECK: {{(call|bl).*use}}
// CHECK: fake_use:
void use(int);
int f(int n) {
  int twice = n * 2;
  use(twice);
  return 0;
}
