// -Og keeps a variable alive to the end of its scope, at every level.
// RUN: %rbc-clang -Og -g -mllvm -rbc-level=0 -S %s -o - | FileCheck %s
// CHECK: {{(call|bl).*putchar}}
// CHECK: fake_use:
int putchar(int);
int f(int n) {
  int twice = n * 2;
  putchar(twice);
  return 0;
}
