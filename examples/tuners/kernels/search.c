/* Finds a key in an unsorted table. */
#include "harness.h"

static uint32_t keys[1 << 20];

KERNEL int find(const uint32_t *table, int n, uint32_t key) {
  for (int i = 0; i < n; i++)
    if (table[i] == key)
      return i;
  return -1;
}

static void prepare(const uint8_t *noise, int length) {
  for (int i = 0; i < length; i++)
    keys[i] = (uint32_t)i << 8 | noise[i];
}

static uint32_t pass(const uint8_t *noise, int length, int turn) {
  return find(keys, length, keys[turn * 7919u % length]);
}
