/* Gradient descent, with a rate that decays after each epoch. */
#include "kernel.h"

static float gradients[N], weights[N];

NOINLINE void descend(float *w, const float *g, int n, int epoch_length) {
  int epoch = 0, left = epoch_length;
  for (int i = 0; i < n; i++) {
    float rate = 0.1f / (1 + 0.05f * epoch);
    w[i] -= rate * (g[i] + 0.01f * w[i]);
    if (--left == 0) {
      left = epoch_length;
      epoch++;
    }
  }
}

static void make_input(void) {
  for (int i = 0; i < N; i++)
    gradients[i] = -1.0f - below(1000);
}

static uint64_t work(unsigned round) {
  descend(weights, gradients, N, 500 + round % 100);
  return weights[round * 97 % N];
}
