// RUN: %like-stock %t %rbc-clang -- %s
// Neither body has a definition to call.
inline int c99(int x) { return x + 1; }
extern inline __attribute__((gnu_inline)) int gnu(int x) { return c99(x) * 2; }
__attribute__((noinline)) int rarely(int x) { return gnu(x); }
int main(int argc, char **argv) { return argc > 1 && rarely(argc) != 6; }
