// Scalars own no stack slots, and handlers that return a struct still jump.
// RUN: %like-stock %t %rbc-clang -- %s
volatile long cells[4];
#define CASE(n) case n: { long a = cells[n & 3], b = a * n, c = b ^ cells[1]; cells[2] = c; break; }
#define FOUR(n) CASE(n) CASE(n + 1) CASE(n + 2) CASE(n + 3)
#define MANY(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)
long evaluate(int depth) {
  switch (depth & 63) { MANY(0) MANY(16) MANY(32) MANY(48) }
  return depth ? cells[0] = evaluate(depth - 1) + 1 : 0;
}

typedef struct { long value, status; } Result;
Result (*volatile next)(long, long);
static Result handle(long n, long sum) { if (n > 1) return next(n - 1, sum); return (Result){sum, 0}; }

int main(int argc, char **argv) {
  next = handle;
  return argc > 1 && (evaluate(50000) != 50000 || next(5000000, 7).value != 7);
}
