// A program that wraps printf or puts sees the calls that stock makes.
// RUN: %like-stock %t %rbc-clang -- %s -Wl,--wrap=puts,--wrap=putchar,--wrap=fwrite
#include "Inputs/padding.inc"
#include <stdio.h>

static int lines, characters, blocks;
int __wrap_puts(const char *s) { return ++lines; }
int __wrap_putchar(int c) { return ++characters; }
size_t __wrap_fwrite(const void *p, size_t size, size_t n, FILE *f) { return ++blocks; }

__attribute__((noinline)) void report(const char *text) {
  printf("a line\n");
  printf("%s\n", text);
  printf("%c", *text);
  fprintf(stdout, "some text");
  fputs("more text", stdout);
  // These stay, because the result is used or the format is needed.
  sink = printf("counted\n");
  printf("%d\n", sink);
}

int main(int argc, char **argv) {
  if (argc > 1) report(argv[1]);
  printf("%d %d %d\n", lines, characters, blocks);
}
