// RUN: %like-stock %t %rbc-clang -- -Werror %s
// These calls go only with the host's own analyses: ranges, unrolling, and
// constants passed to a function that is not inlined.
extern void bad(void) __attribute__((error("bad")));
extern void odd(void) __attribute__((warning("odd")));
__attribute__((noinline)) int range(unsigned char c) { if (c * 2 > 600) bad(); return c; }
__attribute__((noinline)) int unrolled(void) {
  int sum = 0;
  for (int i = 0; i < 3; i++) { if (i * i == 2) odd(); sum += i; }
  return sum;
}
__attribute__((noinline)) static int kept(int n, int x) { if (n != 4) bad(); return x; }
int main(int argc, char **argv) { return range(1) + unrolled() + kept(4, argc) != 4 + argc; }
