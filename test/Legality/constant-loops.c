// Stock runs these loops at compile time, and so drops each reference.
// RUN: %like-stock %t %rbc-clang -- %s -DSHIFT
// RUN: %like-stock %t %rbc-clang -- %s -DARRAY
#include "Inputs/padding.inc"
void absent(int);

#define TIMES64(...) TIMES4(TIMES4(TIMES4(__VA_ARGS__)))

#ifdef SHIFT
static inline int log2_of(unsigned n) { int r = 0; while (n >>= 1) r++; return r; }
static inline void check(int x) {
  if (log2_of(64) == 6) return;
  TIMES64(if (input == -x - 1) sync();)
  absent(x);
}
static void repeat(int x, int n) { if (n) repeat(x, n - 1); check(x); }
void test(int x) { repeat(x, input & 1); }
#else
void test(int x) {
  TIMES64(if (input < 0) sink = x;)
  int squares[4];
  for (int i = 0; i < 4; i++) squares[i] = i * i;
  if (squares[2] != 4) absent(x);
}
#endif

int main(int argc, char **argv) { test(argc); }
