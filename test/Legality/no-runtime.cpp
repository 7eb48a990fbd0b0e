// Stock's object needs nothing of the C++ library, and none is linked.
// RUN: %like-stock %t %rbc-clang -- %s
volatile int in = 2, out;
struct Lock {
  Lock() { out = 1; }
  ~Lock() { out = 0; }
};
static void first() { out = 2; }
static void second() { out = 3; }

// The lambda is inlined into its caller, and not the other way round.
__attribute__((cold)) static long count(long n, long sum) {
  if (!n) return sum;
  return [&] { return count(n - 1, sum + in); }();
}

int main(int argc, char **) {
  if (argc == 1) return 0;
  Lock lock;
  void (*steps[])() = {first, second};
  for (auto step : steps) step();
  int *p = new int(in), value = *p;
  delete p;
  return value != 2 || count(3000000, 0) != 6000000;
}
