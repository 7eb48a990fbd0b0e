// A small static function has no counter at its entry: its calls are added up.
// RUN: %check-profile %s
// RUN: %check-profile --mode=blocks %s

volatile int sink;

static int leaf(int x) { return x + sink; }
static int choose(int x) { return x % 3 ? leaf(x) : leaf(0) + leaf(1); }

int onlyCalls(int x) { return choose(x); }

int callsLast(int x) {
  if (x % 4)
    ++sink;
  return leaf(x);
}

static int recursive(int n) { return n > 0 ? recursive(n - 1) + leaf(n) : 0; }

int main(void) {
  for (int i = 0; i < 20; ++i)
    sink = (onlyCalls(i) + callsLast(i) + recursive(i % 5)) % 7;
}
