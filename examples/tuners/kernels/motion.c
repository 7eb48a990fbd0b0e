/* Motion search: the sum of absolute differences of two rows of pixels. */
#include "harness.h"

KERNEL uint32_t difference(const uint8_t *a, const uint8_t *b, int n) {
  uint32_t sum = 0;
  for (int i = 0; i < n; i++)
    sum += abs(a[i] - b[i]);
  return sum;
}

static void prepare(const uint8_t *noise, int length) {}

static uint32_t pass(const uint8_t *noise, int length, int turn) {
  return difference(noise, noise + turn % 64, length - 64);
}
