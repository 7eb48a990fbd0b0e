// RUN: %like-stock --crashes %t %rbc-clang -- -fsanitize=local-bounds -fsanitize-trap=local-bounds %s
// This check sees only the bounds that the optimiser has worked out.
#include <stdlib.h>
char *volatile kept;
__attribute__((noinline)) int rarely(int i) { char *p = malloc(2); kept = p; p[i] = 1; return 0; }
int main(int argc, char **argv) { return argc > 1 ? rarely(argc) : 0; }
