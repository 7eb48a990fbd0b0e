// RUN: %like-stock --crashes %t %rbc-clang -- -D_FORTIFY_SOURCE=2 -Werror %s
// The overflow is caught only if the size of `small` reaches the copy.
#include <stdio.h>
#include <string.h>
static void fill(char *to, size_t n) { memset(to, 'x', n); }
__attribute__((noinline)) void rarely(size_t n) {
  struct { char small[8], slack[64]; } s = {0};
  char own[8], line[16];
  fill(own, n);
  if (n == 1000 && fgets(line, sizeof line, stdin)) puts(line);
  fwrite(own, 1, 1, stdout), fwrite(s.small, 1, 1, stdout);
}
int main(int argc, char **argv) { if (argc > 1) rarely(argc + 7); }
