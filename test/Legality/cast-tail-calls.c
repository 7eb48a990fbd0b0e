// A result that is cast between a pointer and an integer still allows a jump.
// RUN: %like-stock %t %rbc-clang -- %s
#include <stdint.h>
uintptr_t (*volatile to_integer)(long);
void *(*volatile to_pointer)(long);

static void *stop(long n) { return 0; }
static void *as_pointer(long n) {
  if (n == 1)
    to_pointer = stop;
  return (void *)to_integer(n - 1);
}
static uintptr_t as_integer(long n) { return (uintptr_t)to_pointer(n); }

int main(int argc, char **argv) {
  to_integer = as_integer, to_pointer = as_pointer;
  return argc > 1 && to_integer(5000000);
}
