// Numeric loops as libraries write them: over pointers that may alias, with
// sizes that are known only at run time.
#include "kernel.h"

enum { Size = 512, Side = 32, Taps = 24 };

KERNEL(axpy)(int n, double k, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    y[i] += k * x[i];
}
KERNEL(triad)(size_t n, double k, double *a, const double *b, const double *c) {
  for (size_t i = 0; i < n; i++)
    a[i] = b[i] + k * c[i];
}
KERNEL(product_by_rows)(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        c[i * n + j] += a[i * n + k] * b[k * n + j];
}
KERNEL(product_by_cells)(int n, double **a, double **b, double *c) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i * n + j] += a[i][k] * b[k][j];
}
KERNEL(matrix_vector)(int n, const double *a, const double *x, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j * n + i] * x[j];
}
KERNEL(jacobi)(int n, double **from, double **to) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i][j] = 0.25 * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}
KERNEL(convolve)(int n, int taps, const double *x, const double *h, double *y) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < taps; j++)
      y[i + j] += x[i] * h[j];
}
KERNEL(rotate)(int n, double c, double s, double *x, double *y) {
  for (double *end = x + n; x != end; x++, y++) {
    double t = c * *x + s * *y;
    *y = c * *y - s * *x;
    *x = t;
  }
}
KERNEL(eliminate)(int n, double *a) {
  for (int k = 0; k < n / 2; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i * n + k] / 1024;
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= factor * a[k * n + j];
    }
}
KERNEL(blend)(int n, int alpha, const unsigned char *p, const unsigned char *q, unsigned char *out) {
  for (int i = 0; i < n; i++)
    out[i] = (alpha * p[i] + (256 - alpha) * q[i]) >> 8;
}

static double *numbers(int count) {
  double *p = malloc(count * sizeof *p);
  for (int i = 0; i < count; i++)
    p[i] = draw(1000) / 1e3;
  return p;
}

int main(int argc, char **argv) {
  state = atoi(argv[1]);
  double *x = numbers(Size), *y = numbers(Size), *z = numbers(Size), sum = 0;
  double *a = numbers(Side * Side), *b = numbers(Side * Side), *c = numbers(Side * Side);
  double *a_rows[Side], *b_rows[Side];
  for (int i = 0; i < Side; i++)
    a_rows[i] = a + i * Side, b_rows[i] = b + i * Side;
  unsigned char *pixels = calloc(3, Size);
  for (int i = 0; i < 2 * Size; i++)
    pixels[i] = draw(256);
  for (int run = 0, runs = atoi(argv[2]); run < runs; run++) {
    int n = Size - 2 * draw(16), side = Side - draw(2);
    double k = draw(100) / 1e3;
    for (int again = 0; again < 8; again++) {
      kernel_axpy(n, k, x, y);
      kernel_triad(n, k, z, x, y);
      kernel_rotate(n, 0.6, 0.8, y, z);
      kernel_blend(n, draw(256), pixels, pixels + Size, pixels + 2 * Size);
      kernel_jacobi(side, a_rows, b_rows);
      kernel_matrix_vector(side, a, x, z);
    }
    kernel_product_by_rows(side, a, b, c);
    kernel_product_by_cells(side, a_rows, b_rows, c);
    kernel_convolve(n - Taps, Taps - draw(4), x, a, z);
    kernel_eliminate(side, b);
    sum += z[run % n] + b[run % Size] + c[run % Size] + pixels[2 * Size + run % n];
  }
  printf("%.17g\n", sum);
}
