/* Usage: KERNEL SEED LENGTH REPEATS

   Hands the kernel LENGTH random bytes again and again, and prints a checksum. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline))

static void prepare(const uint8_t *noise, int length);
static uint32_t pass(const uint8_t *noise, int length, int turn);

int main(int argc, char **argv) {
  int length = argc == 4 ? atoi(argv[2]) : 0;
  if (length < 256 || length > 1 << 20) {
    fprintf(stderr, "usage: %s SEED LENGTH REPEATS\n", argv[0]);
    return 2;
  }
  srand(atoi(argv[1]));
  uint8_t *noise = malloc(length);
  for (int i = 0; i < length; i++)
    noise[i] = rand();
  prepare(noise, length);
  uint32_t checksum = 0;
  for (int turn = atoi(argv[3]); turn > 0; turn--)
    checksum = checksum * 33 + pass(noise, length, turn);
  printf("%u\n", checksum);
}
