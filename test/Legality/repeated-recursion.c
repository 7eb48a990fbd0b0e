// The calls merge before the last of them can become a loop, also where a hot
// call has the function simplified early.
// RUN: %rbc-clang -O2 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-LABEL: @depth(
// CHECK-NOT: phi ptr
// CHECK: call i32 @llvm.smax
#include <stdlib.h>
#define MAX(a, b) ((a) > (b) ? (a) : (b))
struct tree { struct tree *left, *right; };

int depth(struct tree *t) {
  if (!t) return 0;
  return 1 + MAX(depth(t->left), depth(t->right));
}

int run(void) {
  struct tree *top = 0;
  for (int i = 0; i < 60; i++) {
    struct tree *above = calloc(1, sizeof *above);
    above->left = top;
    top = above;
  }
  return depth(top);
}

int main(void) { return getenv("SKIP") ? 0 : run(); }
