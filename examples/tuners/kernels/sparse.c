/* A sparse matrix with short rows times a vector. */
#include "harness.h"

static int starts[1 << 20], columns[1 << 20], rows;
static uint32_t values[1 << 20], x[256], y[1 << 20];

KERNEL void multiply(uint32_t *restrict out, const uint32_t *in) {
  for (int row = 0; row < rows; row++) {
    uint32_t sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
      sum += values[k] * in[columns[k]];
    out[row] = sum;
  }
}

static void prepare(const uint8_t *noise, int length) {
  for (int k = 0; k < length; k++) {
    columns[k] = noise[k];
    values[k] = noise[length - 1 - k];
    if (noise[k] < 64)
      starts[++rows] = k;
  }
}

static uint32_t pass(const uint8_t *noise, int length, int turn) {
  x[turn % 256] = turn;
  multiply(y, x);
  return y[turn % 64];
}
