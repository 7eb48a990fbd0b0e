// Loops on which one transform should pay. The argument names the one to run.

#include <stdio.h>
#include <string.h>

#define KERNEL __attribute__((noinline))
enum { N = 1024, SMALL = 300 };

static int grid[N][N], other[N][N];
static double a[SMALL][SMALL], b[SMALL][SMALL], c[SMALL][SMALL];
static volatile int size = N;

KERNEL static void column_walk(void) {
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++)
      grid[i][j] = grid[i][j] * 3 + other[i][j];
}

KERNEL static unsigned column_sum(const int *matrix, int n) {
  unsigned sum = 0;
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      sum += matrix[i * n + j];
  return sum;
}

KERNEL static void multiply(void) {
  for (int i = 0; i < SMALL; i++)
    for (int j = 0; j < SMALL; j++)
      for (int k = 0; k < SMALL; k++)
        c[i][j] += a[i][k] * b[k][j];
}

KERNEL static unsigned alternate(unsigned x, unsigned y, int n) {
  for (int i = 0; i < n; i++) {
    unsigned kept = x;
    x = y;
    y = kept;
  }
  return x;
}

KERNEL static unsigned checked_triangle(const int *matrix, int n) {
  unsigned sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      sum += i * n + j < n * n ? matrix[i * n + j] : 0;
  return sum;
}

KERNEL static void mirror(int *x, int n) {
  for (int i = 0; i < n; i++)
    x[2 * n - 1 - i] += x[i] * x[i] >> 3;
}

KERNEL static void odd_to_even(int *x, int n, int shift) {
  for (int i = 0; i < n; i++)
    x[2 * i] = (x[2 * (i + shift) + 1] + 0.5f) / (i + 1);
}

int main(int argc, char **argv) {
  for (int i = 0; i < N * N; i++) {
    grid[i / N][i % N] = i % 7;
    other[i / N][i % N] = i % 5;
  }
  for (int i = 0; i < SMALL * SMALL; i++)
    a[i / SMALL][i % SMALL] = b[i % SMALL][i / SMALL] = i % 9;

  const char *name = argc > 1 ? argv[1] : "";
  int *flat = &grid[0][0];
  unsigned result = 0;
#define RUN(kernel, times, statement)                                          \
  if (strcmp(name, #kernel) == 0)                                              \
    for (int round = 0; round < times; round++)                                \
  statement
  RUN(column_walk, 16, column_walk());
  RUN(column_sum, 40, result += column_sum(flat, size));
  RUN(multiply, 6, multiply());
  RUN(alternate, 400000, result += alternate(round, 3, size + round % 2));
  RUN(checked_triangle, 4000, result += checked_triangle(flat, size / 4));
  RUN(mirror, 100000, mirror(flat, size));
  RUN(odd_to_even, 100000, odd_to_even(flat, size, size / 100));
  printf("%u %d %g\n", result, grid[1][2], c[3][4]);
}
