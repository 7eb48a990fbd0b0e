// A generic heap sort and fold, whose callbacks become direct calls and then vanish.
#include <stdio.h>
#include <stdlib.h>

struct order {
  int (*less)(int, int);
  void (*swap)(int *, int *);
};

static int ascending(int a, int b) { return a < b; }
static void exchange(int *a, int *b) {
  int old = *a;
  *a = *b;
  *b = old;
}
static const struct order natural = {ascending, exchange};

static void sift(int *heap, int size, int at, const struct order *o) {
  for (int child; (child = 2 * at + 1) < size; at = child) {
    child += child + 1 < size && o->less(heap[child], heap[child + 1]);
    if (!o->less(heap[at], heap[child]))
      return;
    o->swap(heap + at, heap + child);
  }
}

static void sort(int *values, int size, const struct order *o) {
  for (int at = size / 2; at--;)
    sift(values, size, at, o);
  while (--size) {
    o->swap(values, values + size);
    sift(values, size, 0, o);
  }
}

static unsigned mix(unsigned sum, int value) { return sum * 3 + value; }
static unsigned fold(const int *values, int size, unsigned (*step)(unsigned, int)) {
  unsigned sum = 0;
  while (size--)
    sum = step(sum, *values++);
  return sum;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100, values[200];
  unsigned sum = 0, seed = 7;
  for (int r = 0; r < rounds * 170; r++) {
    for (int i = 0; i < 200; i++)
      values[i] = (seed = seed * 69069 + 1) >> 12;
    sort(values, 200, &natural);
    sum ^= fold(values, 200, mix);
  }
  printf("%u\n", sum);
}
