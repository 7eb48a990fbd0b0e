// UBSan still finds an access past an object whose size the optimiser works out.
// RUN: %like-stock --crashes %t %rbc-clang -- -fsanitize=object-size -fsanitize-trap=all %s
// RUN: %like-stock --crashes %t %rbc-clang -- -fsanitize=object-size -fsanitize-trap=all -DSTORED %s
// RUN: %like-stock --crashes %t %rbc-clang -- -fsanitize=object-size -fsanitize-trap=all -DPROPAGATED %s

// A question that no pass could answer costs no further passes.
// RUN: %rbc-clang -O2 -fsanitize=object-size -mllvm -rbc-level=1 -DOPAQUE -c %s -o %t.o \
// RUN:   -Xclang -fdebug-pass-manager 2>&1 | not grep 'Running pass: GVNPass'
#include <stdlib.h>
long *cells;
#ifdef OPAQUE
long first(void) { return cells[0] + cells[1]; }
#else
volatile long sink;
static long read_at(long *p, int i) { return p[i]; }
static long one[1];
__attribute__((noinline)) static long read_third(long *p) { return p[2]; }

int main(int argc, char **argv) {
  if (argc == 1)
    return 0;
#ifdef STORED
  cells = malloc(sizeof(long));
  if (argc > 5)
    sink = 1;
  sink = cells[2];
#elif defined PROPAGATED
  sink = read_third(one);
#else
  sink = read_at(malloc(sizeof(long)), 2);
#endif
}
#endif
