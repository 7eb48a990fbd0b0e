// Each of these ends in good time, or fits in memory, only with stock's passes.
// RUN: %like-stock %t %rbc-clang -- -ftrivial-auto-var-init=zero %s
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -S -emit-llvm %s -o - | FileCheck %s
#include "Inputs/padding.inc"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define APART __attribute__((noinline))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

struct tree { struct tree *left, *right; };
int depth(struct tree *t) { return t ? 1 + MAX(depth(t->left), depth(t->right)) : 0; }

// This one writes, so none of its calls may merge.
int visits;
int visit(struct tree *t) {
  visits++;
  return t ? 1 + MAX(visit(t->left), visit(t->right)) : 0;
}

struct text { char *bytes; };
APART long count(struct text *t) {
  long n = 0;
  for (size_t i = 0; i < strlen(t->bytes); i++) n += t->bytes[i] == 'a';
  return n;
}

APART void rarely_prints(int i) {
  char message[1 << 20];
  if (input < 0) snprintf(message, sizeof message, "%d", i), puts(message);
}

// CHECK-LABEL: @zeroed(
// CHECK: call {{.*}} @calloc(
APART void *zeroed(size_t n) {
  void *p = malloc(n);
  if (p) memset(p, 0, n);
  return p;
}

// A short fill is not worth the passes.
// CHECK-LABEL: @zeroed_node(
// CHECK: call {{.*}} @malloc(
void *zeroed_node(void) {
  void *p = malloc(48);
  if (p) memset(p, 0, 48);
  return p;
}

static struct tree *chain(int length) {
  struct tree *top = 0;
  while (length--) {
    struct tree *above = zeroed(sizeof *above);
    above->left = top;
    top = above;
  }
  return top;
}

int main(int argc, char **argv) {
  alarm(20);
  if (argc == 1) return 0;
  struct text t = {zeroed(16 << 20)};
  memset(t.bytes, 'a', (16 << 20) - 1);
  for (int i = 0; i < 5000000; i++) rarely_prints(i);
  int height = visit(chain(input));
  printf("%d %d %d %ld\n", depth(chain(60)), height, visits, count(&t));
}
