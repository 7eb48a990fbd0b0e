// Plain -fstack-protector guards only arrays of characters, so such an array must not
// vanish into the slot of a larger one of another type.
// RUN: %like-stock --crashes %t %rbc-clang -- -fstack-protector %s
// RUN: %rbc-clang -O2 -fstack-protector -mllvm -rbc-level=0 -S %s -o - | FileCheck %s
__attribute__((noinline)) void fill(volatile void *p, int n) {
  while (n--)
    ((volatile char *)p)[n] = 1;
}
// CHECK-LABEL: rarely:
// CHECK: __stack_chk_fail
__attribute__((noinline)) void rarely(int n) {
  if (n & 1) {
    int numbers[100];
    fill(numbers, 400);
  } else {
    char text[200];
    fill(text, n);
  }
}
int main(int argc, char **argv) { rarely(argc > 1 ? 800 : 100); }
