// RUN: %like-stock %t %rbc-clang -- %s
// REQUIRES: x86_64
/* The "i" operand is a constant only once rotate() is inlined. x86-64. */
static inline unsigned rotate(unsigned x, int by) {
  __asm__("roll %1, %0" : "+r"(x) : "i"(by));
  return x;
}
__attribute__((noinline)) unsigned rarely(unsigned x) { return rotate(x, 3); }
int main(int argc, char **argv) { return rarely(argc) != 8 * argc; }
