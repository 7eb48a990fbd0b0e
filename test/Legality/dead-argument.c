// A load dies only once simplification has shown that a callee ignores it.
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/padding.inc"

extern int absent;
__attribute__((noinline)) static int echo(int v) { sink = 1; return v; }

int main(int argc, char **argv) {
  if (argc == 1) return 0;
  int echoed = echo(absent), v = input;
  if (v > 0 && v * 2 < 0) sink = echoed;
}
