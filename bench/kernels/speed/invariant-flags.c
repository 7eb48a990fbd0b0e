// A mixer whose inner loop tests options that never change inside it, and reads them
// through a pointer. It needs hoisting and unswitching before it can be vectorised.
#include <stdio.h>
#include <stdlib.h>

struct options {
  int invert, muted;
  struct {
    float volume, bias;
  } *levels;
};

__attribute__((noinline)) void mix(float *restrict out, const float *in, int n,
                                   const struct options *o) {
  for (int i = 0; i < n; i++) {
    float sample = in[i] * o->levels->volume + o->levels->bias / 3;
    if (o->invert)
      sample = -sample;
    if (!o->muted)
      out[i] = out[i] / 2 + sample;
  }
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  static float in[1024], out[1024];
  for (int i = 0; i < 1024; i++)
    in[i] = i % 31;
  struct options o = {.levels = malloc(sizeof *o.levels)};
  double sum = 0;
  for (int r = 0; r < rounds * 1500; r++) {
    o.invert = r & 1, o.muted = r % 16 == 0;
    o.levels->volume = r % 5, o.levels->bias = 1;
    mix(out, in, 1000 + r % 8, &o);
    sum += out[r & 511];
  }
  printf("%.3f\n", sum);
  free(o.levels);
}
