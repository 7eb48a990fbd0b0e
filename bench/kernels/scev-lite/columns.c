// Dense linear algebra that walks matrices by columns, as C programmers write
// it. Usage: columns KERNEL SIZE ROUNDS

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define KERNEL __attribute__((noinline)) void

KERNEL product(int n, double *c, double *a, double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

KERNEL scaled_product(int n, double c[n][n], double a[n][n], double b[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] *= 0.5;
      for (int k = 0; k < n; k++)
        c[i][j] += 1.5 * a[i][k] * b[k][j];
    }
}

KERNEL row_pointers(int n, double **c, double **a, double **b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      c[i][j] = 0;
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
    }
}

struct matrix {
  size_t rows, columns;
  double *data;
};
#define AT(m, i, j) (m)->data[(i) * (m)->columns + (j)]

KERNEL structures(struct matrix *c, struct matrix *a, struct matrix *b) {
  for (size_t i = 0; i < a->rows; i++)
    for (size_t j = 0; j < b->columns; j++) {
      double sum = 0;
      for (size_t k = 0; k < a->columns; k++)
        sum += AT(a, i, k) * AT(b, k, j);
      AT(c, i, j) = sum;
    }
}

KERNEL transposed_vector(int n, double *y, double a[n][n], double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[j][i] * x[j];
}

KERNEL covariance(int n, double cov[n][n], double data[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      cov[i][j] = 0;
      for (int k = 0; k < n; k++)
        cov[i][j] += data[k][i] * data[k][j];
      cov[i][j] /= n - 1;
      cov[j][i] = cov[i][j];
    }
}

KERNEL triangular_product(int n, double b[n][n], double a[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      for (int k = i + 1; k < n; k++)
        b[i][j] += a[k][i] * b[k][j];
      b[i][j] *= 0.5;
    }
}

KERNEL orthogonalise(int n, int stride, double *r, double *q, double *a) {
  for (int k = 0; k < n; k++)
    for (int j = k + 1; j < n; j++) {
      r[k * stride + j] = 0;
      for (int i = 0; i < n; i++)
        r[k * stride + j] += q[i * stride + k] * a[i * stride + j];
      for (int i = 0; i < n; i++)
        a[i * stride + j] -= q[i * stride + k] * r[k * stride + j];
    }
}

KERNEL centre(int n, double data[n][n]) {
  for (int j = 0; j < n; j++) {
    double mean = 0;
    for (int i = 0; i < n; i++)
      mean += data[i][j];
    mean /= n;
    for (int i = 0; i < n; i++)
      data[i][j] -= mean;
  }
}

// This nest is perfect and its arrays are distinct, so two loops trade places.
KERNEL distinct_product(int n, double c[restrict n][n], double a[restrict n][n],
                        double b[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        c[i][j] += a[i][k] * b[k][j];
}

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  int n = atoi(argv[2]), rounds = atoi(argv[3]);
  double *m[3], **rows[3];
  struct matrix s[3];
  for (int which = 0; which < 3; which++) {
    m[which] = malloc(sizeof(double) * n * n);
    rows[which] = malloc(sizeof(double *) * n);
    s[which] = (struct matrix){n, n, m[which]};
    for (int i = 0; i < n * n; i++) {
      m[which][i] = (i * (which + 3) % 11 + 1) / (8.0 * n);
      rows[which][i / n] = m[which] + i / n * n;
    }
  }
  void *a = m[0], *b = m[1], *c = m[2];
#define RUN(kernel, statement)                                                 \
  if (strcmp(argv[1], #kernel) == 0)                                           \
    for (int round = 0; round < rounds; round++)                               \
  statement
  RUN(product, product(n, c, a, b));
  RUN(scaled_product, scaled_product(n, c, a, b));
  RUN(row_pointers, row_pointers(n, rows[2], rows[0], rows[1]));
  RUN(structures, structures(&s[2], &s[0], &s[1]));
  RUN(transposed_vector, transposed_vector(n, c, a, b));
  RUN(covariance, covariance(n, c, a));
  RUN(triangular_product, triangular_product(n, c, a));
  RUN(orthogonalise, orthogonalise(n, n, c, a, b));
  RUN(centre, centre(n, c));
  RUN(distinct_product, distinct_product(n, c, a, b));
  // The run-time check fails.
  RUN(aliased_product, product(n, c, c, b));
  double total = 0;
  for (int i = 0; i < n * n; i++)
    total += m[2][i] * (i % 5);
  printf("%a\n", total);
}
