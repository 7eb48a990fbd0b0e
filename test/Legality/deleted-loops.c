// Stock deletes these loops, so the program ends.
// RUN: %like-stock %t %rbc-clang -- %s
__attribute__((noinline)) void endless(unsigned x) { while (x != 1) x += 2; }
__attribute__((noinline)) unsigned long counted(unsigned long n) {
  unsigned long sum = 0;
  for (unsigned long i = 0; i < n; i++)
    sum += 3;
  return sum;
}
int main(int argc, char **argv) {
  if (argc == 1)
    return 0;
  endless(argc);
  return counted(1UL << 60 | argc) != 3 * (1UL << 60 | argc);
}
