/* The frame of a kernel. Usage: KERNEL SEED ROUNDS */

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N 16384
#define NOINLINE __attribute__((noinline))

static uint64_t random_state;

static uint32_t below(uint32_t limit) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return (random_state >> 33) % limit;
}

static void make_input(void);
/* Does one round of work, and returns a sample of its results. */
static uint64_t work(unsigned round);

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  random_state = atoi(argv[1]);
  make_input();
  uint64_t hash = 0;
  for (unsigned round = 0, rounds = atoi(argv[2]); round < rounds; round++)
    hash = hash * 31 + work(round);
  printf("%llu\n", (unsigned long long)hash);
}
