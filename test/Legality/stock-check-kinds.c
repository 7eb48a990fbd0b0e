// In each of these small files, rbc's passes and stock's choose other outcomes
// for what the source leaves undefined. The check against stock notices.
// DEFINE: %{check} = %like-stock %t %rbc-clang -- %s -fno-math-errno
// RUN: %{check} -DSYMBOL
// RUN: %{check} -DLIBM
// RUN: %rbc-clang -O2 -DFORTIFIED -mllvm -rbc-level=0 -mllvm -rbc-learn=@unit -S %s -o - \
// RUN:   | FileCheck %s
// CHECK: __memcpy_chk
volatile int input = 5, sink;
#define OVERFLOWS ({ int v = input; v == 2147483647 && v + 1 < 0; })

#if defined(SYMBOL)
void absent(int);
static void require(int ok) { if (!ok) __builtin_unreachable(); }
void test(int x) {
  if (input == -7) { require(OVERFLOWS); absent(x); }
}
#elif defined(LIBM)
void test(int x) { sink = __builtin_sin(x) * OVERFLOWS; }
#else
void use(void *), *source;
static void copy(char *to, const void *from, long n) {
  __builtin___memcpy_chk(to, from, n, __builtin_object_size(to, 0));
}
void test(int x) {
  char buffer[24];
  copy(buffer + OVERFLOWS, source, input & 3);
  use(buffer);
}
#endif

int main(int argc, char **argv) { test(argc); }
