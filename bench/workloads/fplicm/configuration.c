/* A monitor reads its limits through a pointer, and reloads them on demand. */
#include "kernel.h"

struct config { double mean, variance, sigmas; int window, replicas; };
struct sample { float latency; int reload; };
static struct config config;
static struct sample samples[N];

NOINLINE void reload(struct config *c, int version) {
  *c = (struct config){40 + version % 20, 900 + version, 3, 8 + version % 8, 3};
}

NOINLINE int count_alarms(const struct sample *s, int n, struct config *c) {
  int alarms = 0;
  for (int i = 0; i < n; i++) {
    if (s[i].reload)
      reload(c, s[i].reload);
    double error = sqrt(c->variance / (c->window * c->replicas));
    alarms += s[i].latency > c->mean + c->sigmas * error;
  }
  return alarms;
}

static void make_input(void) {
  reload(&config, 0);
  for (int i = 0; i < N; i++)
    samples[i] = (struct sample){below(100), below(500) ? 0 : 1 + below(99)};
}

static uint64_t work(unsigned round) { return count_alarms(samples, N, &config); }
