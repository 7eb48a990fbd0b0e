// A deferred fault is reported if, and only if, the program gets to its place.
// RUN: %bitcode %s -o %t.bc
// DEFINE: %{run} = rbc-sim -verify -mdes=impact-8 -rbc-level=6
// RUN: %{run} -mdes-set=speculation=sentinel -listing=- %t.bc | FileCheck %s --check-prefixes=CODE,CHECK
// RUN: %{run} -mdes-set=speculation=sentinel -mdes-set=pipelining=always %t.bc | FileCheck %s
// RUN: %{run} -mdes-set=speculation=sentinel -mdes-set=registers.integer=16 %t.bc | FileCheck %s
// RUN: %{run} -mdes-set=speculation=sentinel -mdes-set=predication=full -listing=- %t.bc | FileCheck %s --check-prefixes=GUARDS,CHECK
// RUN: %{run} -mdes-set=speculation=sentinel -mdes-set=predication=full -mdes-set=pipelining=always %t.bc | FileCheck %s
// RUN: %{run} -mdes-set=speculation=general %t.bc | FileCheck %s --check-prefix=LOST

// CODE-LABEL: function fetch
// CODE:       [[VALUE:r[0-9]+]] = load.deferred
// CODE:       branch
// CODE:       add [[VALUE]], 1; check [[VALUE]]
// CODE-LABEL: function quotient
// CODE:       [[VALUE:r[0-9]+]] = sdiv.32.deferred
// CODE:       {{^[ 0-9]*}}check.32 [[VALUE]]
// A store reports the tag that gets to it, so nothing else need check.
// CODE-LABEL: function forward
// CODE:       load.deferred
// CODE-NOT:   check
// CODE:       return
// GUARDS-LABEL: function masked
// GUARDS:       {{^[ 0-9]*}}[[VALUE:r[0-9]+]] = load.deferred
// GUARDS:       ({{!?r[0-9]+}}) check [[VALUE]]

// CHECK:      load: none none SEGV+8
// CHECK-NEXT: division: none none FPE
// CHECK-NEXT: chain: none SEGV+16
// CHECK-NEXT: forward: none none SEGV+24 SEGV+0
// CHECK-NEXT: masked: none SEGV+0
// CHECK-NEXT: reload: none none SEGV+0
// CHECK-NEXT: loop: none 4095 SEGV+0 4096
// LOST:       load: none none none
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#define APART __attribute__((noinline))

APART long fetch(const int *wanted, const long *cell) {
  return __builtin_expect(*wanted, 1) ? *cell + 1 : 0;
}
APART int quotient(const int *wanted, int a, int b) {
  return __builtin_expect(*wanted, 1) ? a / b : 0;
}
// The load's meaningless result must not make the division fault first.
APART long chain(const int *wanted, const long *cell) {
  return __builtin_expect(*wanted, 1) ? 1000 / *cell : 0;
}
APART void forward(const int *wanted, const long *cell, long *to) {
  if (__builtin_expect(*wanted, 1))
    *to = *cell * 3 + 1;
}

APART long masked(const char *wanted, const long *cells, int count) {
  long sum = 0;
#pragma nounroll
  for (int i = 0; i < count; i++)
    if (wanted[i])
      sum += cells[i];
  return sum;
}

// Each load is both speculated and early.
APART void reload(long *to, const long *from, long count) {
  for (long i = 0; i < count; i++)
    to[i * i & 7] = from[i] * from[i] * count / 3;
}

volatile long progress;
APART void scan(const char *text) {
  for (long n = 0; text[n] > ' ';)
    progress = ++n;
}

static sigjmp_buf back;
static char *unmapped;
static void report(int signal, siginfo_t *info, void *context) {
  if (signal == SIGSEGV)
    printf(" SEGV+%ld", (char *)info->si_addr - unmapped);
  else
    printf(" FPE");
  siglongjmp(back, 1);
}
volatile long sink;
long cells[8];
#define TRY(what) if (!sigsetjmp(back, 1)) { what; printf(" none"); }

int main(int argc, char **argv) {
  struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO};
  sigaction(SIGSEGV, &action, 0);
  sigaction(SIGFPE, &action, 0);
  char *page = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(unmapped = page + 4096, 4096, PROT_NONE);
  int yes = argc, no = argc - 1;

  printf("load:");
  TRY(sink = fetch(&yes, (long *)page))
  TRY(sink = fetch(&no, (long *)unmapped))
  TRY(sink = fetch(&yes, (long *)unmapped + 1))
  printf("\ndivision:");
  TRY(sink = quotient(&yes, 6 * yes, yes))
  TRY(sink = quotient(&no, yes, no))
  TRY(sink = quotient(&yes, yes, no))
  printf("\nchain:");
  TRY(sink = chain(&no, (long *)unmapped))
  TRY(sink = chain(&yes, (long *)unmapped + 2))
  printf("\nforward:");
  TRY(forward(&yes, (long *)page, cells))
  TRY(forward(&no, (long *)unmapped, cells))
  TRY(forward(&yes, (long *)unmapped + 3, cells))
  TRY(forward(&yes, (long *)(unmapped - 3), cells))
  printf("\nmasked:");
  char wanted[] = {yes, no, yes, no, no};
  TRY(sink = masked(wanted, (long *)unmapped - 3, 5 * yes))
  TRY(sink = masked(wanted, (long *)unmapped - 2, 5 * yes))
  printf("\nreload:");
  TRY(reload(cells, (long *)unmapped - 3, 3 * yes))
  TRY(reload(cells, (long *)unmapped - 21, 21 * yes))
  TRY(reload(cells, (long *)unmapped - 21, 22 * yes))
  printf("\nloop:");
  memset(page, 'x', 4095);
  TRY(scan(page))
  printf(" %ld", progress);
  page[4095] = 'x';
  TRY(scan(page))
  printf(" %ld\n", progress);
}
