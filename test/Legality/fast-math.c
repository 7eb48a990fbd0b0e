// Stock multiplies by the reciprocal, which rounds otherwise.
// RUN: %like-stock %t %rbc-clang -- -ffast-math %s
#include <stdio.h>
volatile double x = 49;
__attribute__((noinline)) double share(void) { return x / 49; }
int main(int argc, char **argv) {
  if (argc > 1) printf("%a\n", share());
}
