// Stock deletes all that would hang here, overflow the stack or fail to link.
extern int absent_flag;
int absent_query(int) __attribute__((pure));

__attribute__((noinline)) void endless(unsigned x) {
  while (x != 1)
    x += 2;
}

__attribute__((noinline)) static int pure(int x) {
  return x > 3 ? absent_query(x) : 0;
}
__attribute__((noinline)) void unused_call(int x) { pure(x); }

__attribute__((noinline)) void unused_branch(int x) {
  if (absent_flag)
    x = 1;
}

static unsigned long triple(unsigned long n) {
  unsigned long sum = 0;
  while (n--)
    sum += 3;
  return sum;
}
__attribute__((noinline)) unsigned long formula(unsigned long n) {
  return triple(n);
}

volatile unsigned sink;
__attribute__((noinline)) void busy(void) {
  for (unsigned i = 0; i < 50000000; ++i)
    sink = i;
}
void idle(void) { sink = 0; }

static int off(void) { return 0; }
void (*volatile next)(long);
static void step(long n) {
  if (n)
    next(n - 1);
  if (off())
    sink = 1;
}

int main(int argc, char **argv) {
  busy();
  next = step;
  next(3000000);
  endless(2 * argc);
  unused_call(argc);
  unused_branch(argc);
  return formula(1UL << 60 | argc) != 3 * (1UL << 60 | argc);
}
