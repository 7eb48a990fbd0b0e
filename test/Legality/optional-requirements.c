// Stock works out each of these conditions, though they look like inputs.
// RUN: %like-stock %t %rbc-clang -- %s
volatile int input = 5, sink;
void absent(int), absent_too(int);

static int bits(unsigned n) { int r = 0; while (n >>= 1) r++; return r; }
void by_a_loop(int x) { if (bits(64) != 6) absent(x); }

void through_an_array(int x) {
  int copies[4];
  for (int i = 0; i < 4; i++) copies[i] = x * 2;
  if (copies[2] & 1) absent_too(x);
}

// The call is a jump once the test after it has folded.
void (*volatile next)(long);
static void step(long n) {
  if (n) { sink = 1; next(n - 1); }
  int found = 0;
  for (const char *s = "a,b"; *s; s++) found += *s == ';';
  if (found) sink = 2;
}

int main(int argc, char **argv) {
  next = step;
  if (argc > 1) next(5000000);
}
