// RUN: %like-stock --crashes %t %rbc-clang -- -fstack-protector-strong %s
__attribute__((noinline)) void smash(volatile char *p, int n) { while (n--) *p++ = 1; }
__attribute__((noinline)) void rarely(int n) { char buffer[16]; smash(buffer, n); }
int main(int argc, char **argv) { if (argc > 1) rarely(20 * argc); }
