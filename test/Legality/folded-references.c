// None of these symbols exists, and only more than the first clean-up removes them.
// RUN: %like-stock %t %rbc-clang -- %s
// RUN: %like-stock %t %rbc-clang -- -fno-math-errno -DWITHOUT_LIBM %s
void by_correlation(int), by_memory(int), by_counter(int), by_sum(int), by_table(int),
    by_overflow(int), by_exit(int), by_length(int), by_literal(int),
    by_use(int), by_flag(int), by_callback(void), after_exit(int);
extern int by_product;
volatile int sink;

#define CASE __attribute__((noinline)) void
CASE correlation(int x) { if (x > 5) { sink = 1; if (x < 3) by_correlation(x); } }
CASE memory(int *p, float *q, int x) { *p = 0; if (x) *q = 1; if (*p) by_memory(x); }
CASE counter(void) { for (int i = 0; i < 3; i++) { sink = i; if (i == 5) by_counter(i); } }
CASE sum(int x) { int s = 0; for (int i = 0; i < 4; i++) s += i; if (s != 6) by_sum(x); }
CASE table(int x) { static const int t[] = {1, 2, 3, 4}; if (t[x & 3] == 9) by_table(x); }
CASE overflow(int x) { if (x + 2 < x + 1) by_overflow(x); }
CASE at_exit(void) { int i = 0; while (i < 10) sink = i++; if (i != 10) by_exit(i); }
CASE length(char *p) { if (!__builtin_strlen(p) && *p) by_length(0); }
CASE literal(void) { int n = 0; for (const char *s = "a,b"; *s; s++) n += *s == ';'; if (n) by_literal(n); }
CASE use(char *p) { sink = __builtin_strlen(p); if (!p) by_use(0); }
CASE product(int x) { sink = by_product * (x > 5 && (sink = 1, x < 3)); }

static _Bool flag;
CASE set(int x) { flag = x > 5 && x < 3; }
CASE get(int x) { if (flag) by_flag(x); }

static void (*never_read)(void);
CASE callback(void) { never_read = by_callback; }

__attribute__((noinline)) static void halt(void) { for (;;) sink = 1; }
CASE halts(int x) { halt(); after_exit(x); }

#ifdef WITHOUT_LIBM
double square(double x) { return __builtin_pow(x, 2); }
#endif
int main(void) { return 0; }
