// RUN: %like-stock %t %rbc-clang -- %s
/* The frame that called setjmp must outlive the rare block. */
#include <setjmp.h>
static jmp_buf back;
__attribute__((noinline)) static void fail(int code) { longjmp(back, code); }
int main(int argc, char **argv) {
  volatile long sum = 0;
  for (volatile int i = 0; i < 200000; i++) {
    if (i == 150000 * (argc > 0)) {
      if (setjmp(back) == 7)
        return sum != 199999L * 200000 / 2;
    }
    sum += i;
  }
  fail(7);
  return 1;
}
