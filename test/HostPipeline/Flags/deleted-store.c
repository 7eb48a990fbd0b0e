// A debugger does not show a stack slot whose store was deleted, and does show one
// that is up to date.
// DEFINE: %{flags} =
// DEFINE: %{check} = %rbc-clang -O2 -g %{flags} %s -o %t && \
// DEFINE:   gdb -nx -batch -ex 'break look' -ex run -ex up -ex 'print dead.a' -ex 'print kept' \
// DEFINE:   -ex 'print late' %t | FileCheck %s
// RUN: %{check} -DLATE="= 4"
// REDEFINE: %{flags} = -mllvm -rbc-level=0
// RUN: %{check} -DLATE="= 4"
// REDEFINE: %{flags} = -mllvm -rbc-level=2
// RUN: %{check} -DLATE="= 4"
// REDEFINE: %{flags} = -mllvm -rbc-level=4
// RUN: %{check} -DLATE="= 4"
// REDEFINE: %{flags} = -mllvm -rbc-level=0 -fsanitize=address
// RUN: %{check} -DLATE="optimized out"
// CHECK: $1 = {{9|<optimized out>}}
// CHECK: $2 = {a = 1, b = 2}
// CHECK: $3 {{.*}}[[LATE]]
struct pair { int a, b; };
volatile int sink;
__attribute__((weak)) void fill(struct pair *p) { p->a = 1; p->b = 2; }
__attribute__((weak)) void step(int *p) { ++*p; }
__attribute__((noinline)) static void look(void) { sink = 1; }

int main(void) {
  struct pair dead, kept = {7, 5};
  int late = 0;
  late = 3;
  step(&late);
  fill(&dead);
  fill(&kept);
  dead.a = 9;
  look();
  dead.a = 11;
  fill(&dead);
  fill(&kept);
}
