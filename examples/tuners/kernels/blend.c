/* Blends two rows of 8-bit pixels. */
#include "harness.h"

static uint8_t blended[1 << 20];

KERNEL void blend(uint8_t *restrict out, const uint8_t *a, const uint8_t *b,
                  uint8_t alpha, int n) {
  for (int i = 0; i < n; i++)
    out[i] = (a[i] * alpha + b[i] * (255 - alpha)) / 255;
}

static void prepare(const uint8_t *noise, int length) {}

static uint32_t pass(const uint8_t *noise, int length, int turn) {
  blend(blended, noise, noise + 64, turn, length - 64);
  return blended[turn % 128];
}
