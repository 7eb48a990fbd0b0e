// Dynamic programming: local sequence alignment with affine gaps, and a knapsack.
// Each maximum must become a conditional move or a vector instruction.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 200, CAPACITY = 1000 };
static int score[LENGTH + 1], gap[LENGTH + 1], worth[2][CAPACITY];
int gap_open = 5, gap_extend = 1;

static int max(int a, int b) {
  if (a > b)
    return a;
  return b;
}

static int align(const char *a, const char *b) {
  int best = 0;
  memset(score, 0, sizeof score);
  memset(gap, 0, sizeof gap);
  for (int i = 0; i < LENGTH; i++) {
    int diagonal = 0, across = 0;
    for (int j = 1; j <= LENGTH; j++) {
      gap[j] = max(gap[j] - gap_extend, score[j] - gap_open);
      across = max(across - gap_extend, score[j - 1] - gap_open);
      int here = max(diagonal + (a[i] == b[j - 1] ? 4 : -3), max(gap[j], across));
      diagonal = score[j];
      score[j] = max(here, 0);
      best = max(best, here);
    }
  }
  return best;
}

static int pack(const char *items) {
  memset(worth, 0, sizeof worth);
  for (int i = 0; i < 100; i++) {
    int *from = worth[i & 1], *to = worth[~i & 1], weight = 10 + items[i] * 9;
    memcpy(to, from, weight * sizeof *to);
    for (int room = weight; room < CAPACITY; room++)
      to[room] = max(from[room], from[room - weight] + i);
  }
  return worth[0][CAPACITY - 1];
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  char genes[2 * LENGTH];
  unsigned seed = 9, sum = 0;
  for (int r = 0; r < rounds * 4; r++) {
    for (int i = 0; i < 2 * LENGTH; i++)
      genes[i] = (seed = seed * 214013 + 2531011) >> 30;
    sum += align(genes, genes + LENGTH) + pack(genes);
  }
  printf("%u\n", sum);
}
