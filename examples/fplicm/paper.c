/* The loop that introduced frequent-path LICM: j changes once in 32 iterations.
   `basic` hoists the load of j; chains also hoist A[j] * 23.

   scripts/try-fplicm examples/fplicm/paper.c 100000 */
#include <stdio.h>
#include <stdlib.h>

int A[100], B[100];

void fill(void) {
  int j = 99;
  for (int i = 0; i < 100; i++) {
    B[i] = A[j] * 23 + i;
    if (i % 32 == 0)
      j = i;
  }
}

int main(int argc, char **argv) {
  for (int i = 0; i < 100; i++)
    A[i] = i * i;
  for (int rounds = argc > 1 ? atoi(argv[1]) : 1; rounds > 0; rounds--)
    fill();
  for (int i = 0; i < 100; i += 11)
    printf("B[%d] = %d\n", i, B[i]);
}
