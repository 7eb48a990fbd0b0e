/* A mixer applies a gain in decibels, which automation events change. */
#include "kernel.h"

struct event { int time; float decibels; };
static struct event events[N];
static float input[N], output[N];

NOINLINE void mix(float *out, const float *in, int n, const struct event *next) {
  float decibels = 0;
  for (int i = 0; i < n; i++) {
    if (i == next->time)
      decibels = next++->decibels;
    out[i] = in[i] * powf(10, decibels / 20);
  }
}

static void make_input(void) {
  for (int i = 0, time = 0; i < N; i++) {
    input[i] = below(65536);
    events[i] = (struct event){time += 1 + below(1000), below(400) / -10.0f};
  }
}

static uint64_t work(unsigned round) {
  mix(output, input, N, events);
  return output[round * 97 % N];
}
