// Inner loops of linear algebra, signal processing and simulation. Some have a
// recurrence, which no overlap of iterations can shorten.
#include "kernel.h"

enum { Size = 512, Side = 32, Taps = 48 };
double x[Size + 8], y[Size + 8], z[Size + 8], w[Size + 8], total;
double a[Side][Side], b[Side][Side], c[Side][Side];
short samples[Size + Taps], weights[Taps];
int filtered[Size];
unsigned char pixels[3 * Size], grey[Size];

KERNEL(daxpy)(int n, double k, const double *restrict p, double *restrict q) {
  for (int i = 0; i < n; i++)
    q[i] += k * p[i];
}
KERNEL(dot)(int n) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  total += sum;
}
KERNEL(matrix_multiply)(int n) {
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++) {
      double scale = a[i][k];
      for (int j = 0; j < n; j++)
        c[i][j] += scale * b[k][j];
    }
}
KERNEL(stencil)(int n) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
}
KERNEL(hydro)(int n, double q, double r, double t) {
  for (int i = 0; i < n; i++)
    w[i] = q + y[i] * (r * x[i + 4] + t * x[i + 5]);
}
KERNEL(polynomial)(int n, double k0, double k1, double k2, double k3) {
  for (int i = 0; i < n; i++)
    z[i] = ((k3 * x[i] + k2) * x[i] + k1) * x[i] + k0;
}
KERNEL(complex_multiply)(int n) {
  for (int i = 0; i < n; i += 2) {
    z[i] = x[i] * y[i] - x[i + 1] * y[i + 1];
    z[i + 1] = x[i] * y[i + 1] + x[i + 1] * y[i];
  }
}
KERNEL(gravity)(int n, double px, double py, double soft) {
  for (int i = 0; i < n; i++) {
    double dx = x[i] - px, dy = y[i] - py;
    w[i] += dx / (dx * dx + dy * dy + soft);
  }
}
KERNEL(tridiagonal)(int n) {
  for (int i = 1; i < n; i++)
    z[i] = x[i] * (w[i] - z[i - 1]);
}
KERNEL(fir)(int n, int taps) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int j = 0; j < taps; j++)
      sum += samples[i + j] * weights[j];
    filtered[i] = sum >> 4;
  }
}
KERNEL(luminance)(int n) {
  for (int i = 0; i < n; i++)
    grey[i] = (77 * pixels[3 * i] + 150 * pixels[3 * i + 1] +
               29 * pixels[3 * i + 2]) >> 8;
}

int main(int argc, char **argv) {
  state = atoi(argv[1]);
  for (int i = 0; i < Size + 8; i++)
    x[i] = draw(1000) / 1e3, y[i] = draw(1000) / 1e3;
  for (int i = 0; i < Side * Side; i++)
    a[i / Side][i % Side] = draw(1000) / 1e3;
  for (int i = 0; i < Size + Taps; i++)
    weights[i % Taps] = samples[i] = draw(2000) - 1000;
  for (int i = 0; i < 3 * Size; i++)
    pixels[i] = draw(256);
  double sum = 0;
  for (int run = 0, runs = atoi(argv[2]); run < runs; run++) {
    int n = Size - 2 * draw(16);
    double k = draw(100) / 1e3;
    kernel_daxpy(n, k, x, y);
    kernel_dot(n);
    kernel_stencil(Side - draw(2));
    kernel_matrix_multiply(Side - draw(2));
    kernel_hydro(n, k, 1 - k, 2 * k);
    kernel_polynomial(n, k, k + 1, k + 2, k + 3);
    sum += z[run % n];
    kernel_complex_multiply(n);
    sum += z[run % n];
    kernel_gravity(n, k, 1 - k, k + 0.1);
    kernel_tridiagonal(n);
    kernel_fir(n / 8, Taps - draw(4));
    kernel_luminance(n);
    for (int i = 0; i < Size; i++)
      sum += z[i] + c[i % Side][i / Side] + filtered[i] + grey[i];
  }
  printf("%.17g %.17g\n", sum, total);
}
