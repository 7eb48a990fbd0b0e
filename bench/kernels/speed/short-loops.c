// A block cipher's rounds as loops of four and sixteen steps over a local state,
// which lives in registers only when all of them are fully unrolled.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static const int turns[4] = {5, 11, 17, 23};
static const int shuffle[4] = {2, 0, 3, 1};

static uint32_t rotate(uint32_t x, int n) { return x << n | x >> (32 - n); }

static void encrypt(uint32_t block[4], const uint32_t key[4]) {
  uint32_t state[4], moved[4];
  for (int i = 0; i < 4; i++)
    state[i] = block[i];
  for (int round = 0; round < 16; round++) {
    for (int i = 0; i < 4; i++)
      state[i] = rotate(state[i] + state[(i + 1) % 4], turns[i]) ^ key[i];
    for (int i = 0; i < 4; i++)
      moved[shuffle[i]] = state[i];
    for (int i = 0; i < 4; i++)
      state[i] = moved[i];
  }
  for (int i = 0; i < 4; i++)
    block[i] ^= state[i];
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  uint32_t block[4] = {1, 2, 3, 4}, key[4] = {rounds, 77, 88, 99};
  for (int r = 0; r < rounds * 40000; r++)
    encrypt(block, key);
  printf("%u\n", block[0] ^ block[3]);
}
