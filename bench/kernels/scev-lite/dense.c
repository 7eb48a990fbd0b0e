// Dense numeric kernels, to count the pairs of accesses proved independent.
// LAYOUT picks how a matrix is declared: FIXED, VARIABLE or FLAT.

#define FIXED 1
#define VARIABLE 2
#define FLAT 3

#if LAYOUT == FIXED
enum { n = 200 };
#define SIZE int unused
#define MATRIX(a) double(*restrict a)[n]
#define AT(a, i, j) a[i][j]
#elif LAYOUT == VARIABLE
#define SIZE int n
#define MATRIX(a) double(*restrict a)[n]
#define AT(a, i, j) a[i][j]
#else
#define SIZE int n
#define MATRIX(a) double *restrict a
#define AT(a, i, j) a[(i) * n + (j)]
#endif
#define VECTOR(x) double *restrict x
#define FOR(i, from, to) for (int i = from; i < to; i++)

void multiply(SIZE, MATRIX(c), MATRIX(a), MATRIX(b)) {
  FOR(i, 0, n) FOR(j, 0, n) {
    AT(c, i, j) = 0;
    FOR(k, 0, n) AT(c, i, j) += AT(a, i, k) * AT(b, k, j);
  }
}

void multiply_vector(SIZE, MATRIX(a), VECTOR(x), VECTOR(y)) {
  FOR(i, 0, n) FOR(j, 0, n) y[i] += AT(a, i, j) * x[j];
}

void rank_update(SIZE, MATRIX(c), MATRIX(a)) {
  FOR(i, 0, n) FOR(k, 0, n) FOR(j, 0, i + 1)
    AT(c, i, j) += AT(a, i, k) * AT(a, j, k);
}

void lu(SIZE, MATRIX(a)) {
  FOR(k, 0, n) FOR(i, k + 1, n) {
    AT(a, i, k) /= AT(a, k, k);
    FOR(j, k + 1, n) AT(a, i, j) -= AT(a, i, k) * AT(a, k, j);
  }
}

void cholesky(SIZE, MATRIX(a)) {
  FOR(i, 0, n) {
    FOR(j, 0, i) {
      FOR(k, 0, j) AT(a, i, j) -= AT(a, i, k) * AT(a, j, k);
      AT(a, i, j) /= AT(a, j, j);
    }
    FOR(k, 0, i) AT(a, i, i) -= AT(a, i, k) * AT(a, i, k);
  }
}

void substitute(SIZE, MATRIX(l), VECTOR(x)) {
  FOR(i, 0, n) {
    FOR(j, 0, i) x[i] -= AT(l, i, j) * x[j];
    x[i] /= AT(l, i, i);
  }
}

void jacobi(SIZE, MATRIX(a), MATRIX(b)) {
  FOR(i, 1, n - 1) FOR(j, 1, n - 1)
    AT(b, i, j) = AT(a, i - 1, j) + AT(a, i + 1, j) + AT(a, i, j - 1) + AT(a, i, j + 1);
  FOR(i, 1, n - 1) FOR(j, 1, n - 1) AT(a, i, j) = AT(b, i, j) / 4;
}

void gauss_seidel(SIZE, MATRIX(a)) {
  FOR(i, 1, n - 1) FOR(j, 1, n - 1)
    AT(a, i, j) = AT(a, i - 1, j) + AT(a, i + 1, j) + AT(a, i, j - 1) + AT(a, i, j + 1);
}

void red_sweep(SIZE, VECTOR(x)) {
  for (int i = 1; i < n - 1; i += 2)
    x[i] = (x[i - 1] + x[i + 1]) / 2;
}

void transpose(SIZE, MATRIX(a)) {
  FOR(i, 0, n) FOR(j, 0, i) {
    double kept = AT(a, i, j);
    AT(a, i, j) = AT(a, j, i);
    AT(a, j, i) = kept;
  }
}

void shortest_paths(SIZE, MATRIX(d)) {
  FOR(k, 0, n) FOR(i, 0, n) FOR(j, 0, n)
    if (AT(d, i, k) + AT(d, k, j) < AT(d, i, j))
      AT(d, i, j) = AT(d, i, k) + AT(d, k, j);
}

void fill_borders(SIZE, MATRIX(a)) {
  FOR(i, 1, n - 1) {
    AT(a, i, 0) = AT(a, i, 1);
    AT(a, 0, i) = AT(a, 1, i);
  }
}

void butterfly(SIZE, VECTOR(x)) {
  FOR(i, 0, n) {
    double low = x[i], high = x[i + n];
    x[i] = low + high;
    x[i + n] = low - high;
  }
}

void rotate_complex(SIZE, VECTOR(z), double c, double s) {
  FOR(i, 0, n) {
    double re = z[2 * i], im = z[2 * i + 1];
    z[2 * i] = re * c - im * s;
    z[2 * i + 1] = re * s + im * c;
  }
}

void mirror(SIZE, VECTOR(x)) { FOR(i, 0, n) x[2 * n - 1 - i] = x[i]; }

void tridiagonal(SIZE, VECTOR(b), VECTOR(c), VECTOR(d)) {
  FOR(i, 1, n) {
    b[i] -= c[i - 1] / b[i - 1];
    d[i] -= d[i - 1] / b[i - 1];
  }
  for (int i = n - 2; i >= 0; i--)
    d[i] = (d[i] - c[i] * d[i + 1]) / b[i];
}
