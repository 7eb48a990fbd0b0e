// No tier calls the library for a few bytes, and a copy keeps its canary.
// REQUIRES: x86_64
// RUN: %like-stock %t %rbc-clang -- %s
// DEFINE: %{asm} = %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o -
// RUN: %{asm} | FileCheck %s
// RUN: %{asm} -mno-sse | FileCheck %s --implicit-check-not=xmm
#include <stdio.h>
#define APART __attribute__((noinline)) void
// CHECK-NOT: mem{{set|cpy|move}}
APART fill(char *to, int byte) { __builtin_memset(to, byte, 45); }
APART copy(char *to, const char *from) { __builtin_memcpy(to, from, 71); }
APART slide(char *at) { __builtin_memmove(at + 3, at, 39); }
// CHECK-LABEL: dont_expand_a_long_copy:
// CHECK: memcpy
APART dont_expand_a_long_copy(char *to, const char *from) { __builtin_memcpy(to, from, 500); }
char first[600], second[600];
int main(int argc, char **argv) {
  for (int i = 0; i < 99; i++)
    first[i] = '0' + i % 75;
  copy(second, first + argc);
  fill(first + 1, '!' + argc);
  slide(second + 1);
  printf("%s\n%s\n", first, second);
}
