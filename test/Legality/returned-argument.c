// Stock knows the result of a function that hands its argument back.
// RUN: %like-stock %t %rbc-clang -- %s
#include <stdio.h>
#include <stdlib.h>
int absent(int);
volatile int input = 1;
__attribute__((noinline)) static int identity(int value) { return value; }
__attribute__((noinline)) void check(int x) {
  int value = input;
  if (identity(value) <= 0)
    abort();
  if (value < 0)
    input = absent(x);
}
int main(int argc, char **argv) {
  check(argc);
  puts("linked");
}
