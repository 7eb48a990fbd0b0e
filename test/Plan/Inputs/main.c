// Nothing here runs more than once.

#include <stdio.h>
#include <stdlib.h>

unsigned checksum(unsigned rounds, int verbose);
unsigned triangle(unsigned n);

void usage(const char *name, int count) {
#define LINE(n) fprintf(stderr, "%s -%d %d\n", name + n % 2, n, count * n + n / count);
#define LINES(n) LINE(n##1) LINE(n##2) LINE(n##3) LINE(n##4) LINE(n##5) LINE(n##6)
  LINES(1) LINES(2) LINES(3) LINES(4) LINES(5) LINES(6) LINES(7) LINES(8)
  exit(2);
}

int main(int argc, char **argv) {
  if (argc > 2)
    usage(argv[0], argc);
  printf("%u %u\n", checksum(100000, argc > 1), triangle(100000));
}
