#include <stdio.h>
unsigned mix(unsigned x), fold(unsigned x);

__attribute__((noinline)) unsigned hot(unsigned x) {
  for (int round = 0; round < 1000; round++)
    for (int i = 0; i < 1000; i++)
      x = mix(x + i);
  return x;
}

__attribute__((noinline)) unsigned untrained(unsigned x) {
  for (int i = 0; i < 100; i++)
    x = mix(x) + fold(x);
  return x;
}

int main(int argc, char **argv) {
  printf("%u\n", argc > 1 ? untrained(argc) : hot(argc));
}
