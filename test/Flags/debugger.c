// A debugger shows the line, the frames and the variables in a part that was cut out.
// RUN: %train
// RUN: %rbc-clang -O2 -g -fprofile-instr-use=%t.profdata -mllvm -rbc-min-region-size=1 -c %s -o %t.o
// RUN: llvm-dwarfdump --verify %t.o
// RUN: clang %t.o -o %t
// RUN: gdb -nx -batch -ex 'break stop' -ex 'run x' -ex bt -ex up -ex 'print scaled' -ex 'print count' %t | FileCheck %s
volatile int sink;
__attribute__((noinline)) void stop(int x) { sink = x; }
__attribute__((noinline)) void step(int count, int rare) {
  sink = count;
  if (rare) {
    int scaled = count * 3;
    // CHECK: #1 {{.*}} step.region {{.*}}debugger.c:[[@LINE+1]]
    stop(scaled);
    sink = scaled + count;
  }
}
// CHECK: #2 {{.*}} step {{.*}}debugger.c
// CHECK: #3 {{.*}} main
// CHECK: $1 = 15
// CHECK: $2 = 5
int main(int argc, char **argv) { for (int i = 0; i < 100000; i++) step(i, argc > 1 && i == 5); }
