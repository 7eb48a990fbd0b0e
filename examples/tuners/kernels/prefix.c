/* The length of the common prefix of two strings, as a compressor finds it. */
#include "harness.h"

static uint8_t copy[2 << 20];

KERNEL size_t common(const uint8_t *a, const uint8_t *b, size_t limit) {
  size_t n = 0;
  while (n < limit && a[n] == b[n])
    n++;
  return n;
}

static void prepare(const uint8_t *noise, int length) {
  for (int i = 0; i < length; i++)
    copy[i] = noise[i] | 1;
  for (int i = 0; i < length; i++)
    copy[length + i] = copy[i] - (noise[i] == 0);
}

static uint32_t pass(const uint8_t *noise, int length, int turn) {
  uint32_t matches = 0;
  for (int at = turn % 64; at < length; matches++)
    at += common(copy + at, copy + length + at, length - at) + 1;
  return matches;
}
