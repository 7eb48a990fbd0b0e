/* A range coder whose model is rebuilt from its counts every 1024 symbols. */
#include "kernel.h"

#define SYMBOLS 32
struct model { uint32_t total; uint16_t start[SYMBOLS + 1], seen[SYMBOLS]; };
static uint8_t text[N];
static uint64_t code[N];

NOINLINE void rebuild(struct model *m) {
  for (int s = 0; s < SYMBOLS; s++) {
    m->start[s + 1] = m->start[s] + m->seen[s] + 1;
    m->seen[s] /= 2;
  }
  m->total = m->start[SYMBOLS];
}

/* Carries stay in the upper halves of the output words. */
NOINLINE size_t encode(uint64_t *out, const uint8_t *in, int n, struct model *m) {
  uint64_t low = 0, *next = out;
  uint32_t range = UINT32_MAX;
  for (int i = 0; i < n; i++) {
    unsigned s = in[i];
    range /= m->total;
    low += (uint64_t)m->start[s] * range;
    range *= m->start[s + 1] - m->start[s];
    if (range < 1 << 16) {
      *next++ = low >> 16;
      low = (low & 0xffff) << 16;
      range <<= 16;
    }
    m->seen[s]++;
    if (i % 1024 == 1023)
      rebuild(m);
  }
  return next - out;
}

static void make_input(void) {
  for (int i = 0; i < N; i++)
    text[i] = below(1 + below(1 + below(SYMBOLS)));
}

static uint64_t work(unsigned round) {
  struct model m = {0};
  rebuild(&m);
  return code[round * 97 % encode(code, text, N, &m)];
}
