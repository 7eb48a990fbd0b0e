// In a large file, stock's passes are not run on a copy.
// Each function here is covered by a rule all the same.
// RUN: clang -O2 -c -DOTHER_FILE %s -o %t.other.o
// RUN: %like-stock %t %rbc-clang -- %s %t.other.o

int ping(long), pong(long);
#ifdef OTHER_FILE
int pong(long n) { return ping(n); }
#else
#include "Inputs/padding.inc"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void absent1(void), absent2(void), absent3(void), absent4(void), absent5(void);
void absent6(void), absent7(void), absent8(void);
volatile long deep = 3000000;
#define APART __attribute__((noinline))

static void present(void) { sink = 1; }
APART void disabled_entry(void) {
  static const struct { int on; void (*run)(void); } table[] = {
      {1, present}, {0, absent1}, {1, present}, {0, absent1}};
  for (int i = 0; i < 4; i++) if (table[i].on) table[i].run();
}

APART void *fresh_memory(int x) {
  void **fields = calloc(2, sizeof *fields);
  if (fields && x < 0 && fields[1]) absent2();
  return fields;
}

APART void stays_aligned(unsigned long a, int n) {
  a &= ~4095ul;
  for (int i = 0; i < n; i++, a += 4096) if (a % 4096) absent3(); else sink = a;
}

APART void counts_up(unsigned n) {
  if (n > 100) return;
  for (unsigned i = 0; i < n; i++) if (i >= 100) absent4(); else sink = i;
}

APART void counts_down(unsigned n) {
  if (n > 16) return;
  while (n--) if (n >= 16) absent5(); else sink = n;
}

APART void after_a_join(int x) {
  if (x == 1 || x == 5) { sink = x; if (x > 9) absent6(); }
}

APART void assumed_aligned(int *p) {
  if ((long)__builtin_assume_aligned(p, 4) & 3) absent7();
}

APART void worked_out(void) {
  int bits = 0;
  for (unsigned n = 15; n; n >>= 1) bits++;
  if (bits > 10) absent8();
}

// These run in constant space.
int ping(long n) {
  int error = 0;
  if (n) {
    error = pong(n - 1);
    if (error) goto out;
    error = 0;
  }
out:
  return error;
}

APART int *returns_argument(int *p, long n) {
  if (n) { sink = 1; returns_argument(p, n - 1); }
  return p;
}

APART void dead_alloca(void) {
  for (int i = 0; i < 1000000; i++) {
    char *p = __builtin_alloca(64 + sink);
    *p = 0;
    sink = *p;
  }
}

// These end at once.
static unsigned long total;
APART unsigned long nest(unsigned long n) {
  for (unsigned long i = 0; i < n; i++)
    for (unsigned long j = 0; j < n; j++) total++;
  return total;
}

APART unsigned long invariant_step(unsigned long n, unsigned long step) {
  unsigned long sum = 0;
  for (unsigned long i = 0; i < n; i++) sum += step / 2;
  return sum;
}

// This needs no memory.
APART int never_allocated(void) {
  char *p = malloc(1ul << 60);
  if (!p) return 1;
  *p = 1;
  sink = *p;
  free(p);
  return 0;
}

int main(int argc, char **argv) {
  if (argc == 1) return 0;
  alarm(20);
  dead_alloca();
  return ping(deep) || returns_argument(&argc, deep) != &argc ||
         nest(deep) != deep * deep || !invariant_step(deep << 24, argc) ||
         never_allocated();
}
#endif
