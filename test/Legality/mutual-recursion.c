// Two functions call each other, and one call is a jump only once the test
// after it has folded.
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/padding.inc"
volatile int seen;
static struct { int count, on; } state;
void count(void) { state.count++; }

long odd(long n);
__attribute__((noinline)) long even(long n) {
  if (!n) return 1;
  seen = 2;
  return odd(n - 1);
}
__attribute__((noinline)) long odd(long n) {
  if (!n) return 0;
  long answer = even(n - 1);
  if (state.on) seen = 1;
  return answer;
}

int main(int argc, char **argv) { return argc > 1 && !even(20000000); }
