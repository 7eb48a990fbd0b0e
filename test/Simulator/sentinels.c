// A deferred fault is reported if, and only if, the program gets to its place.
// RUN: %bitcode %s -o %t.bc
// DEFINE: %{run} = rbc-sim -verify -mdes=impact-8 -rbc-level=6
// RUN: %{run} -mdes-set=speculation=sentinel -listing=- %t.bc | FileCheck %s --check-prefixes=CODE,CHECK
// RUN: %{run} -mdes-set=speculation=sentinel -mdes-set=pipelining=always %t.bc | FileCheck %s
// RUN: %{run} -mdes-set=speculation=sentinel -mdes-set=registers.integer=16 %t.bc | FileCheck %s
// RUN: %{run} -mdes-set=speculation=sentinel -mdes-set=predication=full %t.bc | FileCheck %s
// RUN: %{run} -mdes-set=speculation=general %t.bc | FileCheck %s --check-prefix=LOST

// CODE-LABEL: function fetch
// CODE:       [[VALUE:r[0-9]+]] = load.deferred
// CODE:       branch
// CODE:       add [[VALUE]], 1; check [[VALUE]]
// CODE-LABEL: function quotient
// CODE:       [[VALUE:r[0-9]+]] = sdiv.32.deferred
// CODE:       {{^[ 0-9]*}}check.32 [[VALUE]]

// CHECK:      load: none none SEGV+8
// CHECK-NEXT: division: none none FPE
// CHECK-NEXT: chain: none SEGV+16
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
  printf("\nloop:");
  memset(page, 'x', 4095);
  TRY(scan(page))
  printf(" %ld", progress);
  page[4095] = 'x';
  TRY(scan(page))
  printf(" %ld\n", progress);
}
