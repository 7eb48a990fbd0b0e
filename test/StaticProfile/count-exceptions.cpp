// Counts are exact when exceptions pass through functions, and when several
// calls share a landing pad.
// RUN: %check-profile %s
// RUN: %check-profile --flags=-O2 %s
// RUN: %check-profile --mode=blocks %s

extern "C" int printf(const char *, ...);

static int total;

struct Guard {
  ~Guard() {
    if (total % 2)
      ++total;
  }
};

inline void check(int x) {
  if (x % 5 == 0)
    throw x;
  if (x % 7 == 0)
    throw 1.0;
}

static int passesThrough(int x) {
  check(x);
  if (x % 2)
    total += 3;
  return x;
}

static int cleansUp(int x) {
  Guard g;
  int sum = passesThrough(x);
  for (int i = 0; i < 2; ++i)
    sum += passesThrough(x + i + 1);
  return sum;
}

int main() {
  for (int x = 0; x < 100; ++x) {
    try {
      check(x / 3);
      if (cleansUp(x) % 2)
        check(x + 4);
    } catch (int thrown) {
      if (thrown > 50)
        ++total;
    } catch (...) {
      --total;
    }
  }
  printf("%d\n", total);
}
