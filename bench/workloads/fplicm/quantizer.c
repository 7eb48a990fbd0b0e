/* An encoder's rate control corrects its step after each block of 256. */
#include "kernel.h"

static uint32_t magnitudes[N], levels[N];

NOINLINE unsigned quantize(uint32_t *out, const uint32_t *in, int n,
                           unsigned target) {
  unsigned step = 16, spent = 0;
  for (int i = 0; i < n; i++) {
    out[i] = (in[i] + step / 2) / step;
    spent += out[i];
    if (i % 256 == 255) {
      step = step * spent / target + 1;
      spent = 0;
    }
  }
  return step;
}

static void make_input(void) {
  for (int i = 0; i < N; i++)
    magnitudes[i] = below(1 + below(4096));
}

static uint64_t work(unsigned round) {
  return quantize(levels, magnitudes, N, 4000) + levels[round * 97 % N];
}
