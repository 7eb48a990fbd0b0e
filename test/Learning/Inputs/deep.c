// Overflows the stack unless each of the tail calls is a jump.

volatile long sum;

void down(long n);

__attribute__((noinline)) void across(long n) {
  if (n & 1) {
    long twice = 2 * n;
    if (twice > 2)
      return down(n - 1);
  }
  if (n > 0)
    down(n - 1);
}

__attribute__((noinline)) void down(long n) {
  sum += n;
  if (n > 0)
    across(n - 1);
}

int main(void) { down(5000000); }
