// Stock removes an allocation that nothing can reach, so no leak checker sees it.
// RUN: %like-stock %t %rbc-clang -- %s -Wl,--wrap=malloc
#include "Inputs/padding.inc"
#include <stdio.h>
#include <stdlib.h>

static volatile int allocations;
void *__real_malloc(size_t);
void *__wrap_malloc(size_t n) { allocations++; return __real_malloc(n); }

__attribute__((noinline)) void forgotten(int n) {
  int *numbers = malloc(n * sizeof *numbers);
  for (int i = 0; i < n; i++) numbers[i] = i;
}

__attribute__((noinline)) int *returned(int n) { return malloc(n); }

int main(int argc, char **argv) {
  if (argc > 1) forgotten(argc), sink = !returned(argc);
  printf("%d\n", allocations);
}
