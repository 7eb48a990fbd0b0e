/* Pixels are widened and appended to a buffer that doubles when it is full. */
#include "kernel.h"

struct buffer { float *data; size_t size, capacity; };
static uint16_t pixels[N];

static void push(struct buffer *b, float value) {
  if (b->size == b->capacity) {
    b->capacity = b->capacity ? 2 * b->capacity : 16;
    if (!(b->data = realloc(b->data, b->capacity * sizeof *b->data)))
      abort();
  }
  b->data[b->size++] = value;
}

NOINLINE void append(struct buffer *b, const uint16_t *in, int n) {
  for (int i = 0; i < n; i++)
    push(b, in[i] * 0.25f + 16);
}

static void make_input(void) {
  for (int i = 0; i < N; i++)
    pixels[i] = below(1024);
}

static uint64_t work(unsigned round) {
  struct buffer b = {0};
  append(&b, pixels, N);
  uint64_t sample = b.data[round * 97 % N];
  free(b.data);
  return sample;
}
