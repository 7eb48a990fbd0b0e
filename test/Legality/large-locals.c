// With stock, each of these runs on a 64 KB stack.
// RUN: %like-stock %t %rbc-clang -- -fstack-clash-protection -pthread %s
#include "Inputs/padding.inc"
#include <pthread.h>

struct table { long n; char bytes[200000]; } table;
static int at(struct table copy, int i) { return copy.bytes[i]; }
__attribute__((noinline)) int by_value(void) { return at(table, sink); }

__attribute__((weak)) void use(void *p) {}
__attribute__((weak)) int returns_early(int level) {
  if (level <= 0) return 0;
  char buffer[100000];
  use(buffer);
  return 1;
}

__attribute__((noinline)) int recurses(int depth) {
  if (!depth) return 0;
  int steps[32];
  for (int i = 0; i < 32; i++) steps[i] = i * depth;
  sink = steps[5] + steps[31];
  return sink = recurses(depth - 1);
}

static void *work(void *unused) {
  return (void *)(long)(by_value() + returns_early(sink) + recurses(1000));
}

int main(int argc, char **argv) {
  table.bytes[input] = 1;
  if (argc == 1) return 0;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, 64 << 10);
  pthread_attr_setguardsize(&small, 1 << 20);
  pthread_t thread;
  void *result;
  return pthread_create(&thread, &small, work, 0) || pthread_join(thread, &result) || result;
}
