// Two hot functions lie together, although a long, cold one is between them.
// RUN: %train
// RUN: %bitcode -fprofile-instr-use=%t.profdata %s -o %t.bc
// RUN: rbc-sim -rbc-level=4 -trace=%t.trace %t.bc
// RUN: %python -c "import collections; \
// RUN:   runs = collections.Counter(int(line.split()[0]) for line in open(r'%t.trace')); \
// RUN:   hot = [address for address in runs if runs[address] >= 1000]; \
// RUN:   assert max(hot) - min(hot) < 200 and len(runs) > 128"
#define APART __attribute__((noinline))
#define EIGHT(x) x x x x x x x x
volatile int sink;
APART void first(void) { sink = 1; }
APART void cold(void) { EIGHT(EIGHT(sink = 2; sink = 3;)) }
APART void second(void) { sink = 4; }
int main(void) {
  cold();
  for (int i = 0; i < 2000; i++)
    first(), second();
}
