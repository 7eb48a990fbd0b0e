// Counts are exact on critical edges, also on those that cannot be split.
// RUN: %check-profile %s
// RUN: %check-profile --flags=-O2 %s

#include <stdio.h>

int interpret(const char *code) {
  static void *const handlers[] = {&&add, &&twice, &&skip, &&stop, &&add};
  int value = 0;
  goto *handlers[*code++ - '0'];
twice:
  value *= 2;
  if (value > 20)
    goto skip;
add:
  putchar('+');
  ++value;
  goto *handlers[*code++ - '0'];
skip:
  ++code;
  goto *handlers[*code++ - '0'];
stop:
  return value;
}

int classify(int x) {
  int kind = 0;
  switch (x % 11) {
  case 0:
  case 1:
  case 5:
    ++kind;
  case 2:
    ++kind;
    break;
  case 7:
    return 9;
  }
  while (x > 3 && x % 4)
    x -= 3;
  return kind + x;
}

int irreducible(int x) {
  if (x & 1)
    goto odd;
even:
  if ((x -= 3) < 0)
    return 0;
odd:
  if (x % 5)
    goto even;
  asm goto("" : : : : even);
  return 1;
}

int main(void) {
  int sum = interpret("01401110020003");
  for (int i = 0; i < 200; ++i)
    sum += classify(i * i + i / 3) + irreducible(i);
  printf("%d\n", sum);
}
