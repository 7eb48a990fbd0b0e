// The parameter is dead once the callees are simplified, and so is the argument.
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/never.inc"
#include "Inputs/padding.inc"
#define APART __attribute__((noinline))

extern int absent;
int present;
APART static void reads(int *p, int x) { if (NEVER(x)) sink = *p; sink = x; }
APART static void passes_on(int *p, int x) { reads(p, x); sink = 2; }

// Only dead code sets this flag.
static int tracing;
void absent_trace(void);
APART static void enable(void) { tracing = 1; }
APART void configure(int x) { if (NEVER(x)) enable(); }
APART void trace(void) { if (tracing) absent_trace(); }

int main(int argc, char **argv) {
  if (argc > 1) passes_on(&absent, argc), passes_on(&present, argc);
}
