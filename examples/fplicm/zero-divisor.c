/* The last rare write leaves a divisor of zero behind. A repair right after it
   would trap, so the loop is re-entered through the hoisted division instead.

   scripts/try-fplicm --mem2reg examples/fplicm/zero-divisor.c */
#include <stdio.h>

int main(void) {
  long sum = 0;
  int shares = 5000;
  for (int i = 0; shares > 0; i++) {
    sum += 1000000 / shares + i % shares;
    if (i % 1000 == 999)
      shares--;
  }
  printf("%ld\n", sum);
}
