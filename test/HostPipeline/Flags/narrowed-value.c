// A debugger does not show the value that a byte had before a sum. The division
// sends the block to SelectionDAG, which moves the record of the new value.
// RUN: %rbc-clang -O2 -g -mllvm -rbc-level=1 %s -o %t
// RUN: gdb -nx -batch -ex 'break look' -ex run -ex up -ex 'print/d byte' %t | FileCheck %s
// CHECK: $1 = {{218|-38|<optimized out>}}
volatile int input = 18, sink;
__attribute__((noinline)) void step(void) { sink = 0; }
__attribute__((noinline)) void look(void) { sink = 1; }

int main(void) {
  int word = input;
  unsigned char byte = word;
  step();
  byte += 200;
  look();
  sink = word / 10 + byte;
}
