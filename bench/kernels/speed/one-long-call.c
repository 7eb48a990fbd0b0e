// A particle simulation written entirely in main, which is entered once, between
// set-up and error handling that never become hot.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 24 };

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  if (rounds < 0 || argc > 2) {
    fprintf(stderr, "usage: %s [ROUNDS]\n", argv[0]);
    return 2;
  }
  struct {
    double at[3], speed[3], mass;
  } body[BODIES];
  for (int i = 0; i < BODIES; i++) {
    body[i].mass = 1 + i % 4;
    for (int k = 0; k < 3; k++)
      body[i].at[k] = i * (k + 3) % 11 + i * .1, body[i].speed[k] = 0;
  }
  for (int step = 0; step < rounds * 1400; step++) {
    for (int i = 0; i < BODIES; i++)
      for (int j = 0; j < i; j++) {
        double apart[3], square = .5;
        for (int k = 0; k < 3; k++) {
          apart[k] = body[i].at[k] - body[j].at[k];
          square += apart[k] * apart[k];
        }
        if (!isfinite(square)) {
          fprintf(stderr, "bodies %d and %d diverged at step %d\n", i, j, step);
          return 1;
        }
        double pull = 1e-4 / (square * square);
        for (int k = 0; k < 3; k++) {
          body[i].speed[k] -= apart[k] * body[j].mass * pull;
          body[j].speed[k] += apart[k] * body[i].mass * pull;
        }
      }
    for (int i = 0; i < BODIES; i++)
      for (int k = 0; k < 3; k++)
        body[i].at[k] += body[i].speed[k] * 1e-3;
  }
  printf("%.4f\n", body[0].at[0] + body[5].at[2]);
}
