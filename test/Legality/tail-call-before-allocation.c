// The call is a jump once the allocation after it has been worked out.
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/padding.inc"
#include <stdlib.h>

void (*volatile next)(long);
static void step(long n) {
  if (n) { sink = 1; next(n - 1); }
  int *flags = calloc(4, sizeof *flags), set = flags[1];
  free(flags);
  if (set) sink = 2;
}

int main(int argc, char **argv) {
  next = step;
  if (argc > 1) next(5000000);
}
