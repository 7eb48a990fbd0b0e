// Under minsize, stock inlines a call that never ran if that folds the callee.
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/padding.inc"

extern int absent;
int present;
__attribute__((weak)) void escape(void *address) {}
static int *const table[] = {&present, &absent};

static void compare(int x, int a, int b) {
  if (a != b) escape(table[input & 1]);
  switch (input) {
  case 1: sink = 4;
  case 2: escape(0); break;
  case 3: sink = x; break;
  case 7: sink = 9;
  }
}
__attribute__((minsize)) void small(int x) { int v = input; compare(x, v, v); }

int main(int argc, char **argv) {
  if (argc > 1) small(argc);
}
