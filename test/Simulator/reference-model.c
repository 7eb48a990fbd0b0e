// Cycles and stalls equal those of a cycle-by-cycle model, on random machines.
// RUN: %bitcode %s -o %t.bc
// RUN: %python %S/Inputs/reference.py %t.bc %t 24
#include <stdlib.h>
#include <string.h>

struct Node { struct Node *next; int key; double weight; };
static int compare(const void *a, const void *b) { return *(int *)a - *(int *)b; }
static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
int (*volatile steps[])(int) = {fib, abs};
volatile double sink;

int main(int argc, char **argv) {
  int keys[40];
  struct Node *list = NULL;
  for (int i = 0; i < 40 * argc; i++) {
    struct Node *node = malloc(sizeof *node);
    keys[i] = (i * 7919 + 13) % 101;
    *node = (struct Node){list, keys[i], 1.0 / (i + 1)};
    list = node;
  }
  for (int i = 1; i < 40 * argc; i++)
    if (keys[i] & 4)
      keys[keys[i] % 40] += keys[i - 1] % 3;
  qsort(keys, 40, sizeof *keys, compare);
  double sum = strlen(argv[0]) > 0;
  for (struct Node *node = list; node; node = node->next)
    switch (node->key % 7) {
    case 0: sum += node->weight; break;
    case 1: sum *= 1.5; break;
    case 2: sum -= keys[node->key % 40] / (node->key + 1); break;
    case 3: sum += steps[node->key & 1](node->key % 9); break;
    case 4: sum += (long double)sum * 3; break;
    default: sum /= 2;
    }
  char *text = calloc(20 * argc, 30), *copy = malloc(600);
  for (int i = 0; i < 500 * argc; i += 7)
    memset(text + i, 'a' + i % 5, 7 * argc);
  memcpy(copy, text, 600 * argc);
  for (int i = 599 * argc; i > 0; i -= 24)
    sum += copy[i] + (strchr(copy + i / 2, 'c') != NULL);
  sink = sum + strcmp(text, copy);
  return 0;
}
