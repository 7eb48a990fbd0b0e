// RUN: %rbc-clangxx -O2 -mllvm -rbc-level=0 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %like-stock %t %rbc-clangxx -- %s
#include <cstdio>
struct Guard { ~Guard() { std::puts("left"); } };

// Clang emits these after their callers, so it cannot tell that they are safe.
#define APART __attribute__((noinline))
template <int N> APART int safe(int x) { return N ? safe<N / 2>(x) + 1 : x; }
template <int N> APART int unsafe(int x) {
  if (N == 0 && x > 1)
    throw x;
  return N ? unsafe<N / 2>(x) + 1 : x;
}
__attribute__((weak)) int replaceable(int x) { return x; }
template <int N> APART int through(int (*f)(int), int x) { return f(x); }

extern "C" {
// CHECK-LABEL: define {{.*}}@pruned(
// CHECK-NOT: invoke
// CHECK-NOT: landingpad
// CHECK: ret i32
int pruned(int x) { Guard g; return safe<4>(x); }

// CHECK-LABEL: define {{.*}}@dont_prune_a_throw(
// CHECK: invoke {{.*}}unsafe
int dont_prune_a_throw(int x) { Guard g; return unsafe<4>(x); }

// CHECK-LABEL: define {{.*}}@dont_prune_a_weak_callee(
// CHECK: invoke {{.*}}replaceable
int dont_prune_a_weak_callee(int x) { Guard g; return replaceable(x); }

// CHECK-LABEL: define {{.*}}@dont_prune_an_indirect_call(
// CHECK: invoke {{.*}}through
int dont_prune_an_indirect_call(int x) { Guard g; return through<0>(unsafe<2>, x); }
}

int main(int argc, char **) {
  for (auto f : (int (*[])(int)){pruned, dont_prune_a_throw, dont_prune_a_weak_callee,
                                 dont_prune_an_indirect_call})
    try {
      std::printf("%d\n", f(argc));
    } catch (int caught) {
      std::printf("caught %d\n", caught);
    }
}
