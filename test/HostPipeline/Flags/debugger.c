// A debugger visits each line of a cold branch, sees the function's variables there,
// and never shows one with the value that it had earlier.
// RUN: %train
// RUN: %rbc-clang -O2 -g -fprofile-instr-use=%t.profdata -mllvm -rbc-min-region-size=1 -c %s -o %t.o
// RUN: llvm-dwarfdump --verify %t.o
// RUN: llvm-nm %t.o | not grep region
// RUN: clang %t.o -o %t
// RUN: gdb -nx -batch -ex 'break step if rare' -ex 'break stop' -ex 'run x' -ex 'delete 1' -ex continue \
// RUN:   -ex up -ex 'print scaled' -ex 'print count' -ex next -ex next %t | FileCheck %s
// RUN: gdb -nx -batch -ex 'break look' -ex 'run x' -ex up -ex 'print *at' -ex quit %t 2>&1 | FileCheck %s --check-prefix=STALE
volatile int sink;
__attribute__((noinline)) void stop(int x) { sink = x; }
__attribute__((noinline)) void step(int count, int rare) {
  sink = count;
  if (rare) {
    int scaled = count * 3;
    // CHECK: #1 {{.*}} step {{.*}}debugger.c:[[@LINE+1]]
    stop(scaled);
    // CHECK: $1 = 15
    // CHECK: $2 = 5
    // CHECK: sink = scaled + count;
    sink = scaled + count;
  }
}

__attribute__((noinline)) void look(void) { sink = 0; }
// The new address folds into the load, and has no register of its own.
__attribute__((noinline)) int advance(const int *from) {
  const int *at = from;
  sink = *at;
  at++;
  sink = *at;
  // STALE: {{\$1 = 22|optimized out}}
  look();
  return from[2];
}

int numbers[] = {11, 22, 33};
int main(int argc, char **argv) {
  for (int i = 0; i < 100000; i++)
    step(i, argc > 1 && i == 5);
  return argc > 1 && advance(numbers + argc - 2) != 33;
}
