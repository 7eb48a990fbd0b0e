// Heat flow and a matrix product on arrays of run-time size, whose index arithmetic
// must be hoisted and strength-reduced.
#include <stdio.h>
#include <stdlib.h>

struct grid {
  int rows, columns;
  double *cells;
};

static double *at(const struct grid *g, int row, int column) {
  return &g->cells[row * g->columns + column];
}

static void diffuse(struct grid *to, const struct grid *from) {
  for (int i = 1; i < from->rows - 1; i++)
    for (int j = 1; j < from->columns - 1; j++)
      *at(to, i, j) = .25 * (*at(from, i - 1, j) + *at(from, i + 1, j) +
                             *at(from, i, j - 1) + *at(from, i, j + 1));
}

static void add_product(struct grid *c, const struct grid *a, const struct grid *b) {
  for (int i = 0; i < a->rows; i++)
    for (int k = 0; k < a->columns; k++) {
      double factor = *at(a, i, k);
      for (int j = 0; j < b->columns; j++)
        *at(c, i, j) += factor * *at(b, k, j);
    }
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100, n = 48 + (argc > 5);
  struct grid g[3];
  for (int k = 0; k < 3; k++) {
    g[k] = (struct grid){n, n, malloc(n * n * sizeof(double))};
    for (int i = 0; i < n * n; i++)
      g[k].cells[i] = 1 + i % 7;
  }
  for (int r = 0; r < rounds * 19; r++) {
    for (int step = 0; step < 40; step++)
      diffuse(&g[step & 1], &g[~step & 1]);
    add_product(&g[2], &g[0], &g[1]);
  }
  printf("%.3f\n", *at(&g[2], 9, 9));
}
