// RUN: %like-stock %t %rbc-clang -- %s
#include <stdio.h>
static inline int known(int x) { return __builtin_constant_p(x); }
static inline size_t room(void *p) { return __builtin_object_size(p, 0); }
int main(int argc, char **argv) {
  char buffer[24];
  int four = 4;
  printf("%d %d %d %zu\n", known(3), known(four), known(argc), room(buffer + 4));
}
