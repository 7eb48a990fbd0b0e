/* A rare call changes two operands of one chain, which ends in a pure call.

   scripts/try-fplicm --mem2reg examples/fplicm/rare-call.c */
#include <stdio.h>

struct grid { unsigned width, height; } grid = {640, 480};

__attribute__((const)) unsigned gcd(unsigned a, unsigned b) {
  return b ? gcd(b, a % b) : a;
}

void resize(struct grid *g) {
  g->width += 24;
  g->height += 10;
}

int main(void) {
  unsigned long sum = 0;
  for (unsigned i = 0; i < 2000000; i++) {
    if (i % 500 == 499)
      resize(&grid);
    sum += i ^ grid.width / gcd(grid.width, grid.height);
  }
  printf("%lu\n", sum);
}
