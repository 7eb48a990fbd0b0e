// RUN: %like-stock %t %rbc-clang -- %s
/* Fits the stack only when the tail calls become jumps. */
__attribute__((noinline)) long odd(long n);
__attribute__((noinline)) long even(long n) { return n == 0 ? 1 : odd(n - 1); }
long odd(long n) { return n == 0 ? 0 : even(n - 1); }
int main(int argc, char **argv) { return even(20000000L * argc) != 1; }
