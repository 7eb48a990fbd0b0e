// A file that defines _start may be linked without the C library, even if it is
// compiled without -ffreestanding.
// REQUIRES: x86_64
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -nostdlib -static %s -o %t && %t
#include "Inputs/padding.inc"
#include <string.h>

char magic[] = "\177ELF and some more bytes";
__attribute__((noinline)) int is_elf(const char *p) { return !memcmp(p, "\177ELF", 4); }
__attribute__((noinline)) int same(const char *p, const char *q) { return !memcmp(p, q, 16); }

void _start(void) {
  __asm__ volatile("syscall" : : "a"(60), "D"(!is_elf(magic) || !same(magic, magic)));
}
