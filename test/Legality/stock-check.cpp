// Stock finds that finish never returns, though it does not inline it. The rules cannot tell,
// and ask stock's passes. The file is then compiled again from the start, by the host.
// RUN: %like-stock %t %rbc-clang -- -g %s -lstdc++
// RUN: %rbc-clang -O2 -c %s -o %t.o -Rpass='^rbc$' 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: clang -O2 -c %s -o %t.stock.o
// RUN: cmp %t.o %t.stock.o
// HOST: the host's pipeline runs whole

// A plan records that.
// RUN: %rbc-clang -O2 -c %s -o %t.recorded.o -mllvm -rbc-write-plan=%t.json
// RUN: %rbc-clang -O2 -c %s -o %t.replayed.o -mllvm -rbc-plan=%t.json
// RUN: cmp %t.recorded.o %t.replayed.o

// Where stock keeps the reference too, the levels stand, and its passes are silent.
// RUN: %rbc-clang -O2 -c %s -o %t.o -DSTEP=2 -mllvm -rbc-level=0 -Rpass='^(rbc|inline)$' \
// RUN:   -ftime-trace=%t.trace -ftime-trace-granularity=0 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KEPT --implicit-check-not='runs whole' \
// RUN:     --implicit-check-not='inlined into'
// RUN: grep -q 'rbc stock check' %t.trace
// KEPT: 'main' got level 0

#ifndef STEP
#define STEP 1
#endif
extern "C" [[noreturn]] void exit(int);
extern "C" int strcmp(const char *, const char *);
#define TIMES4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
volatile int input;
void absent();

inline void count() { input = STEP; }
static bool is(const char *mode) { return !strcmp(mode, "last"); }
[[gnu::noinline]] static void finish(int x) {
  count();
  TIMES4(TIMES4(TIMES4(input = input + x;)))
  if (STEP == 1 ? is("last") : x) exit(0);
}

int main() {
  finish(input);
  absent();
}
