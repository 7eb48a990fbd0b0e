// RUN: %like-stock %t %rbc-clang -- %S/Inputs/other-half.c %s
// Each recursion fits the stack only as jumps.
#define DEEP 5000000L
#define APART __attribute__((noinline))
long there(long n);
APART long here(long n) { if (n == 0) return 0; long next = n - 1; return there(next); }

APART long sum(long n) { return n ? n % 3 + sum(n - 1) : 0; }

APART long step(long n);
long (*volatile handlers[])(long) = {step};
long step(long n) { return n ? handlers[0](n - 1) : 0; }

APART long wide_b(long, long, long, long, long, long, long, long);
APART long wide_a(long n, long b, long c, long d, long e, long f, long g, long h) { return n ? wide_b(n - 1, b, c, d, e, f, g, h) : h; }
long wide_b(long n, long b, long c, long d, long e, long f, long g, long h) { return wide_a(n, b, c, d, e, f, g, h); }

struct pair { long left, count; };
APART long pong(struct pair p);
APART long ping(struct pair p) { return p.left ? pong((struct pair){p.left - 1, p.count + 1}) : p.count; }
long pong(struct pair p) { return ping(p); }

APART void down(long n, long *out);
APART void across(long n, long *out) { if (n) { ++*out; down(n - 1, out); } }
void down(long n, long *out) { across(n, out); }

int main(int argc, char **argv) {
  long n = argc > 1 ? DEEP : 0, visits = 0;
  across(n, &visits);
  return here(n) + step(n) + wide_a(n, 0, 0, 0, 0, 0, 0, 0) != 0 || sum(n) < n ||
         ping((struct pair){n, 0}) != n || visits != n;
}
