// 256 rules that are each called through a table equally often, so that none of
// them looks hot, although together they are the whole run.
#include <stdio.h>
#include <stdlib.h>

struct account {
  unsigned field[8];
};

static unsigned get(const struct account *a, int i) { return a->field[i % 8]; }
static void set(struct account *a, int i, unsigned value) { a->field[i % 8] = value; }
static unsigned clamp(unsigned value, unsigned top) { return value < top ? value : top; }

#define RULE(n)                                                                        \
  static void rule##n(struct account *a) {                                             \
    unsigned total = 0;                                                                \
    for (int i = 0; i < 3; i++)                                                        \
      total += get(a, 0x##n + i) / (0x##n + 3);                                        \
    set(a, 0x##n / 3, clamp(total, 1u << 28) * 0x##n + get(a, 0x##n / 5) + 1);         \
  }
#define ENTRY(n) rule##n,
#define ROW(F, h)                                                                      \
  F(h##0) F(h##1) F(h##2) F(h##3) F(h##4) F(h##5) F(h##6) F(h##7)                      \
  F(h##8) F(h##9) F(h##a) F(h##b) F(h##c) F(h##d) F(h##e) F(h##f)
#define ALL(F)                                                                         \
  ROW(F, 0) ROW(F, 1) ROW(F, 2) ROW(F, 3) ROW(F, 4) ROW(F, 5) ROW(F, 6) ROW(F, 7)      \
  ROW(F, 8) ROW(F, 9) ROW(F, a) ROW(F, b) ROW(F, c) ROW(F, d) ROW(F, e) ROW(F, f)

ALL(RULE)
void (*rules[])(struct account *) = {ALL(ENTRY)};

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  struct account a = {{1, 2, 3, 4, 5, 6, 7, 8}};
  for (int r = 0; r < rounds * 1600; r++)
    for (int i = 0; i < 256; i++)
      rules[i](&a);
  printf("%u\n", a.field[0] ^ a.field[5]);
}
