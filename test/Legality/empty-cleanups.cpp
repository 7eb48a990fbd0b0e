// A call is a jump only once its cleanups, which do nothing, have gone.
// RUN: %like-stock %t %rbc-clang -- %s -lstdc++
#include "Inputs/padding.inc"
long (*volatile next)(int, long);
struct Scope { ~Scope() {} };
static inline void release(int *) {}

static long step(int x, long n) {
  if (!n) return 7;
  Scope scope;
  __attribute__((cleanup(release))) int held = x;
  return next(x, n - 1);
}

int main(int argc, char **argv) {
  next = step;
  return argc > 1 && next(argc, 20000000) != 7;
}
