// RUN: %like-stock %t %rbc-clang -- %s
// The buffers fit in 8 MB of stack only if they share it.
__attribute__((noinline)) int use(volatile char *p, int n) { p[0] = p[n - 1] = 1; return p[0]; }
#define SCOPE(size) { char buffer[size]; total += use(buffer, size); }
__attribute__((noinline)) int rarely(void) {
  int total = 0;
  SCOPE(3 << 20) SCOPE(3 << 20) SCOPE(2 << 20) SCOPE(3 << 20)
  return total;
}
// These two live at once.
__attribute__((noinline)) int nested(void) {
  char outer[500] = {5};
  int total = use(outer + 1, 10);
  SCOPE(500)
  return outer[0] + total;
}
int main(int argc, char **argv) { return argc > 1 && rarely() + nested() != 11; }
