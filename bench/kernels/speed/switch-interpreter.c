// A register machine in one huge function: a switch of over 500 cases, of which the
// program uses a dozen.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct instruction {
  uint16_t op;
  uint8_t a, b;
};
struct machine {
  uint32_t reg[8], memory[256];
  const struct instruction *pc;
  unsigned long steps;
};
enum { HALT, LOOP, FIRST };

#define A m->reg[in.a]
#define B m->reg[in.b]
#define GROUP(n)                                                                       \
  case FIRST + (n) * 4: A += B + (n); break;                                           \
  case FIRST + (n) * 4 + 1: A ^= B >> ((n) % 31) | (n); break;                         \
  case FIRST + (n) * 4 + 2: m->memory[(B + (n)) & 255] = A; break;                     \
  case FIRST + (n) * 4 + 3:                                                            \
    if (B % ((n) + 2))                                                                 \
      A += m->memory[(B ^ (n)) & 255];                                                 \
    break;
#define GROUP4(n) GROUP(n) GROUP(n + 1) GROUP(n + 2) GROUP(n + 3)
#define GROUP16(n) GROUP4(n) GROUP4(n + 4) GROUP4(n + 8) GROUP4(n + 12)
#define GROUP64(n) GROUP16(n) GROUP16(n + 16) GROUP16(n + 32) GROUP16(n + 48)

static struct instruction fetch(struct machine *m) { return m->steps++, *m->pc++; }

void interpret(struct machine *m) {
  for (;;) {
    struct instruction in = fetch(m);
    switch (in.op) {
    case HALT:
      return;
    case LOOP:
      if (--A)
        m->pc -= in.b;
      break;
      GROUP64(0)
      GROUP64(64)
    }
  }
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  struct instruction program[14] = {[12] = {LOOP, 0, 13}};
  for (int i = 0; i < 12; i++)
    program[i] = (struct instruction){FIRST + i * 41, 1 + i % 7, i * 3 % 8};
  struct machine m = {.reg = {1 + rounds * 63000}, .pc = program};
  interpret(&m);
  printf("%u %lu\n", m.reg[1] ^ m.reg[4], m.steps);
}
