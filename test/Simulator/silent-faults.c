// Speculated loads and divisions that would fault do not.
// RUN: %everywhere %s %t
// RUN: rbc-sim -mdes=impact-8 -rbc-level=6 -listing=- %t.bc | FileCheck %s
// CHECK-LABEL: function length
// CHECK:       load.8.silent
// CHECK-LABEL: function quotient
// CHECK:       sdiv.32.silent
// CHECK:       4095 0 0 3 0 5
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#define APART __attribute__((noinline))

APART long length(const volatile char *end, const char *text) {
  long n = 0;
  while (text[n] > ' ')
    n++;
  return n;
}
APART int quotient(int a, int b, int wanted) {
  if (__builtin_expect(wanted, 1))
    return a / b;
  return 0;
}
APART long valueOf(long *cell, int isPointer) {
  return __builtin_expect(isPointer, 1) ? *cell : 0;
}

int main(int argc, char **argv) {
  char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memset(pages, 'x', 8192);
  pages[4095] = 0;
  long five = 5, before = length(0, pages + 2);
  munmap(pages + 4096, 4096);
  printf("%ld %d %d %d %ld %ld\n", length(0, pages + 1) + length(0, pages + 2) - before + 1,
         quotient(1, argc - 1, argc - 1), quotient(INT_MIN, -argc, argc - 1),
         quotient(6, argc + 1, argc),
         valueOf(0, argc - 1) + valueOf((long *)-8, argc - 1), valueOf(&five, argc));
}
