// A filter over buffers that only static pointers refer to. The loop needs no
// reloads or overlap checks once the optimiser sees that nothing else points there.
#include <stdio.h>
#include <stdlib.h>

static int *input, *output;
static int length, gain, offset;

static void set_up(int n) {
  length = n;
  input = malloc(n * sizeof *input);
  output = malloc(n * sizeof *output);
  for (int i = 0; i < n; i++)
    input[i] = i * 37 % 101, output[i] = 0;
}

__attribute__((noinline)) static void amplify(void) {
  for (int i = 0; i < length; i++)
    output[i] = (output[i] >> 1) + (input[i] ^ gain) + offset;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  set_up(1000 + argc);
  unsigned sum = 0;
  for (int r = 0; r < rounds * 7100; r++) {
    gain = r & 7;
    offset = r & 3;
    amplify();
    sum += output[r & 511];
  }
  printf("%u\n", sum);
}
