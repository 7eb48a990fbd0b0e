// Cold code inlines across modules where it would not build, end or fit its stack otherwise.
// REQUIRES: x86_64
// DEFINE: %{compile} = %rbc-clang -O2 -mllvm -rbc-level=1 -c %s
// DEFINE: %{link} = clang -O2 -fuse-ld=lld -Wl,--load-pass-plugin=%plugin %t.1.o %t.2.o -o %t
// RUN: %{compile} -flto -o %t.1.o && %{compile} -flto -DOTHER_FILE -o %t.2.o
// RUN: %{link} -flto && %t | FileCheck %s
// RUN: %{compile} -flto=thin -o %t.1.o && %{compile} -flto=thin -DOTHER_FILE -o %t.2.o
// RUN: %{link} -flto=thin && %t | FileCheck %s
// CHECK: 1 1
#include <stdio.h>
#include <unistd.h>
#define APART __attribute__((noinline))

int even(long), odd(long);
void trace(long);
void *return_address(void);

#ifdef OTHER_FILE
void trace(long n) {}
APART int odd(long n) { return n ? even(n - 1) : 0; }
__attribute__((always_inline)) void *return_address(void) { return __builtin_return_address(0); }
#else
volatile long deep = 10000000, endless = 1L << 50;

APART int even(long n) {
  if (!n) return 1;
  int result = odd(n - 1);
  trace(n);
  return result;
}

APART void traces(long n) {
  for (long i = 0; i < n; i++) trace(i);
}

APART int is_inlined(void) { return return_address() == __builtin_return_address(0); }

int main(void) {
  alarm(20);
  traces(endless);
  printf("%d %d\n", even(deep), is_inlined());
}
#endif
