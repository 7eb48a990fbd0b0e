// A threaded stack machine. Its speed rests on the dispatch jump being copied into
// every handler, and on the stack pointer staying in a register.
#include <stdio.h>
#include <stdlib.h>

enum { PUSH, LOAD, STORE, ADD, MULTIPLY, XOR, SHIFT, DUP, BELOW, BRANCH, STOP };

unsigned execute(const unsigned *code, unsigned *variables) {
  static const void *const handlers[] = {&&push,  &&load,   &&store, &&add,
                                         &&multiply, &&xor, &&shift, &&dup,
                                         &&below, &&branch, &&stop};
  unsigned stack[16], *top = stack;
  const unsigned *pc = code;
#define NEXT goto *handlers[*pc++]
  NEXT;
push: *++top = *pc++; NEXT;
load: *++top = variables[*pc++]; NEXT;
store: variables[*pc++] = *top--; NEXT;
add: top--; top[0] += top[1]; NEXT;
multiply: top--; top[0] *= top[1]; NEXT;
xor: top--; top[0] ^= top[1]; NEXT;
shift: *top >>= *pc++; NEXT;
dup: top++; top[0] = top[-1]; NEXT;
below: top--; top[0] = top[0] < top[1]; NEXT;
branch: pc = *top-- ? code + *pc : pc + 1; NEXT;
stop: return variables[1];
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  // do { h = h * 31 + i; h ^= h >> 7; } while (++i < n);
  const unsigned code[] = {LOAD, 1, PUSH, 31, MULTIPLY, LOAD, 0, ADD, DUP, SHIFT, 7,
                           XOR, STORE, 1, LOAD, 0, PUSH, 1, ADD, DUP, STORE, 0,
                           LOAD, 2, BELOW, BRANCH, 0, STOP};
  unsigned variables[] = {0, 1, rounds * 120000};
  printf("%u\n", execute(code, variables));
}
