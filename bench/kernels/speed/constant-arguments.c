// General routines that every caller gives the same modulus, stride and mode. They
// are not inlined, so the constants must travel through the calls.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static uint64_t power(uint64_t base, uint64_t exponent,
                                                uint64_t modulus) {
  uint64_t result = 1;
  for (base %= modulus; exponent; exponent >>= 1) {
    if (exponent & 1)
      result = result * base % modulus;
    base = base * base % modulus;
  }
  return result;
}

__attribute__((noinline)) static void blend(uint8_t *row, int count, int stride,
                                            int divisor, int value) {
  for (int i = 0; i < count; i++)
    row[i * stride] = (row[i * stride] + value) / divisor;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  uint8_t row[256] = {0};
  uint64_t sum = 0;
  for (int r = 0; r < rounds * 19000; r++) {
    sum += power(r + 2, 1000 + r % 24, 998244353);
    blend(row, 256, 1, 2, sum & 255);
    sum += power(row[r & 255], 17, 998244353);
  }
  printf("%llu\n", (unsigned long long)sum);
}
