// RUN: %like-stock --crashes %t %rbc-clang -- -fsanitize=address %s
__attribute__((noinline)) int peek(volatile int *p, int i) { return p[i]; }
int main(int argc, char **argv) {
  int total = 0;
  for (int i = 0; i < 10000; i++)
    if (argc > 1 && i == 9000) { int local[4] = {0}; total += peek(local, argc + 2); }
  return total & 0;
}
