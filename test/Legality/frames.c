// RUN: %like-stock %t %rbc-clang -- %s
// Code that speaks of its frame, on the cold paths of hot functions.
#include <alloca.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#define APART __attribute__((noinline))
volatile int sink;
APART int dynamic(int n, int rare) {
  char *kept = "";
  if (rare) { kept = alloca(n + 2); memset(kept, 'a', n); kept[n] = 0; sink++; }
  if (rare) { char scratch[n + 64]; memset(scratch, 0, n + 64); sink += scratch[sink & 1]; }
  return strlen(kept);
}
APART int variadic(int rare, ...) {
  if (!rare) return 0;
  va_list list; va_start(list, rare);
  int value = va_arg(list, int); sink += value;
  va_end(list);
  return value;
}
APART int own_frame(int rare) {
  void *frame = __builtin_frame_address(0), *caller = __builtin_return_address(0);
  if (rare) { sink++; return frame == __builtin_frame_address(0) && caller == __builtin_return_address(0); }
  return 0;
}
APART int computed(int rare) {
  static void *labels[] = {&&usual, &&unusual};
  goto *labels[rare];
unusual: sink += 3; if (sink > 5) sink /= 2; goto *labels[0];
usual: return rare;
}
APART int jumps(int rare) { if (rare) { sink++; __attribute__((musttail)) return computed(rare); } return 0; }
APART int assembly(int rare) { if (rare) { sink++; __asm__ goto("" :::: out); sink++; } return 1; out: return 2; }
APART int carried(int i, int rare) {
  int history[2];
  int total = 0;
  for (int k = 0; k < 4; k++)
    if (rare) { if (k) total += history[(k + 1) & 1]; history[k & 1] = i + k; sink = *(volatile int *)history; }
  return total;
}
int main(int argc, char **argv) {
  long total = 0;
  for (int i = 0; i < 20000; i++) {
    int rare = argc > 1 && i % 1000 == 0;
    total += dynamic(i % 7 + 1, rare) + variadic(rare, i) + own_frame(rare) + jumps(rare) + computed(rare) + assembly(rare) + carried(i, rare);
  }
  printf("%ld\n", total);
}
