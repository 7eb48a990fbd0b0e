/* printf on the frequent path may write any global, but not the local `page`.
   The remarks name it as the reason why the load of `margin` stays.

   scripts/try-fplicm examples/fplicm/printing.c */
#include <stdio.h>

int margin = 4;

int main(void) {
  int page = 1;
  for (int line = 1; line <= 100000; line++) {
    printf("%d %d %d\n", line, page * 60 + 7, margin);
    if (line % 60 == 0) {
      page++;
      margin ^= 1;
    }
  }
}
