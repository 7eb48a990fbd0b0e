// Usage: app hash|mix|sort ROUNDS [STATUS]

#include <stdio.h>
#include <stdlib.h>

unsigned hash(unsigned rounds, int mixes);
unsigned sort(unsigned rounds);
unsigned idle(unsigned value);

int main(int argc, char **argv) {
  unsigned rounds = atoi(argv[2]);
  printf("%u\n", *argv[1] == 's'   ? sort(rounds)
                 : *argv[1] == 'i' ? idle(rounds)
                                   : hash(rounds, *argv[1] == 'm'));
  return argc > 3 ? atoi(argv[3]) : 0;
}
