// Portable idioms that stand for single instructions: byte swaps, unaligned loads,
// rotations, wide products and bit fields.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct header {
  unsigned version : 3, urgent : 1, length : 12, channel : 16;
};

static uint32_t load32(const uint8_t *p) {
  return (uint32_t)p[0] << 24 | p[1] << 16 | p[2] << 8 | p[3];
}
static uint64_t load64(const uint8_t *p) {
  return (uint64_t)load32(p) << 32 | load32(p + 4);
}
static void store32(uint8_t *p, uint32_t value) {
  p[0] = value, p[1] = value >> 8, p[2] = value >> 16, p[3] = value >> 24;
}
static uint64_t rotate(uint64_t x, unsigned n) { return x << (n & 63) | x >> (-n & 63); }
static uint64_t fold(uint64_t a, uint64_t b) {
  unsigned __int128 product = (unsigned __int128)a * b;
  return product ^ product >> 64;
}
static struct header decode(uint32_t word) {
  return (struct header){word & 7, word >> 3 & 1, word >> 4 & 4095, word >> 16};
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  uint8_t packet[1032];
  for (int i = 0; i < 1032; i++)
    packet[i] = i * i >> 3;
  uint64_t sum = 0;
  for (int r = 0; r < rounds * 10000; r++)
    for (uint8_t *p = packet; p < packet + 1020; p += 12) {
      struct header h = decode(load32(p));
      uint64_t mixed = fold(rotate(load64(p + 4), h.length), 0x9e3779b97f4a7c15u);
      store32(p, mixed + h.channel + r);
      sum += mixed >> h.version;
    }
  printf("%llu\n", (unsigned long long)sum);
}
