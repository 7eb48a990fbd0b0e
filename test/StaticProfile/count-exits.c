// Counts are exact when calls do not return, or return twice.
// RUN: %check-profile %s
// RUN: %check-profile --flags=-O2 %s
// RUN: %check-profile --mode=blocks %s

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

static jmp_buf retry;
static int total;

static int twice(int x) { return x % 3 ? 2 * x : x; }

static void maybe_jump(int x) {
  if (x % 7 == 3)
    longjmp(retry, 1);
}

static int nested(int x) {
  for (int i = 0; i < 4; ++i) {
    total += twice(i);
    maybe_jump(x + i);
    total += twice(x);
    if (i == 2 && x % 2)
      break;
  }
  return total > 100 || x == 4;
}

void finish(int x) {
  if (x == 1000) {
    printf("%d\n", total);
    exit(0);
  }
}

static void descend(int depth) {
  if (depth % 5 == 0)
    total += twice(depth);
  finish(depth);
  descend(depth + 1);
  if (total)
    puts("not reached");
}

int main(void) {
  for (volatile int x = 0; x < 50; ++x) {
    if (setjmp(retry))
      ++total;
    else if (nested(x))
      total += 2;
  }
  for (int i = 0;; ++i) {
    if (i == 20)
      descend(900);
    finish(i);
    if (i & 1)
      ++total;
  }
}
