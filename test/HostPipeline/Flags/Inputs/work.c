// A hot loop with a rare path, a cold function, and thread-local and float data.
#include <stdio.h>
#include <string.h>
static _Thread_local int calls;
static float samples[256];
static int rarely(int seed) {
  char text[32];
  snprintf(text, sizeof text, "%d", seed);
  return strlen(text) + ++calls;
}
int main(int argc, char **argv) {
  unsigned long total = 0;
  for (int i = 0; i < 20000; i++) {
    samples[i % 256] += 0.5f;
    total += i * i % 7;
    if (argc > 1 && i % 999 == 0) {
      int extra = rarely(i) * 3;
      total ^= extra;
    }
  }
  printf("%lu %d\n", total, (int)samples[3]);
}
