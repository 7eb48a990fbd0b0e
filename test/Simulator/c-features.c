// RUN: %everywhere %s %t %t.file
#include <emmintrin.h>
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define APART __attribute__((noinline))

struct Big { long a[5]; };
struct Mixed { double d; int i; };
struct Bits { unsigned a : 3; int b : 21; long c : 40; };
static jmp_buf back;
static _Thread_local int perThread = 4;
static const char *const names[] = {"zero", "one", &"xtwo"[1]};

APART double sum(int n, ...) {
  va_list list;
  va_start(list, n);
  double total = 0;
  while (n--)
    total += va_arg(list, int) * va_arg(list, double);
  va_end(list);
  return total;
}
APART long many(long a, long b, long c, long d, long e, long f, long g, long h,
                signed char i, struct Big j, float k) {
  return a - b + c * d - e + f * g - h + i * j.a[4] + k;
}
APART struct Mixed mixed(int i) { return (struct Mixed){i / 4.0, -i}; }
APART void leap(int depth) { depth ? leap(depth - 1) : longjmp(back, 7); puts("no"); }
APART int interpret(const char *code) {
  static void *const labels[] = {&&add, &&twice, &&end};
  int value = 1;
  goto *labels[*code++];
add: value += 3; goto *labels[*code++];
twice: value *= 2; goto *labels[*code++];
end: return value;
}
APART int sparse(int key) {
  switch (key) {
  case -5: return puts("a");
  case 1: case 2: case 3: return 9;
  case 4: return putchar('b');
  case 1000: return 2;
  case 70000: return printf("c");
  case 1 << 30: return 8;
  }
  return 0;
}
static int descending(const void *a, const void *b) { return *(int *)b - *(int *)a; }
static void goodbye(void) { puts("goodbye"); }
static void caught(int signal) { printf("signal %d\n", signal); }
__attribute__((constructor)) static void first(void) { puts("first"); }
__attribute__((destructor)) static void last(void) { puts("last"); }

int main(int argc, char **argv) {
  atexit(goodbye);
  printf("%g %s %d\n", sum(2, argc, 1.5, 3, 2.25), names[argc], perThread += argc);
  printf("%ld\n", many(1, 2, 3, 4, 5, 6, 7, argc, -9, (struct Big){{1, 2, 3, 4, 5}}, 2));
  printf("%g %d %d\n", mixed(argc).d, mixed(5).i, interpret("\0\1\0\1\2"));
  int keys[argc + 5], kept = argc * 11;
  for (int i = 0; i < argc + 5; i++)
    keys[i] = sparse((int[]){-5, 3, 4, 1000, 70000, 1 << 30, 6}[i]);
  qsort(keys, argc + 5, sizeof *keys, descending);
  int jumped = setjmp(back);
  if (!jumped)
    leap(keys[0]);
  printf("%d %d %d\n", jumped, kept, keys[1]);

  unsigned __int128 wide = (unsigned __int128)argc << 100;
  long double third = argc / 3.0L;
  volatile struct Bits bits = {argc, -argc, -1000L * argc};
  printf("%lu %.18Lf %g %d %ld\n", (unsigned long)(wide / 12345 >> 40), third,
         pow(argc, 0.5) + fmod(argc, 0.7), bits.b, (long)bits.c);
  _Alignas(128) char text[16] = "a,b,,c";
  __m128i commas = _mm_cmpeq_epi8(_mm_load_si128((void *)text), _mm_set1_epi8(42 + argc));
  atomic_int counter = argc;
  int rotated = argc;
  __asm__("roll $3, %0" : "+r"(rotated));
  printf("%x %d %d %d\n", _mm_movemask_epi8(commas), (int)((long)text % 128),
         atomic_fetch_add(&counter, 5), rotated);

  FILE *file = fopen(argv[1], "w+");
  fprintf(file, "%s\n", "written");
  rewind(file);
  char *line = NULL;
  size_t size = 0;
  getline(&line, &size, file);
  printf("%s", line = realloc(line, 100000));
  free(line);
  fopen("/no/such/file", "r");
  signal(SIGUSR1, caught);
  raise(SIGUSR1);
  printf("%d\n", errno == ENOENT);
  exit(40 + argc);
}
