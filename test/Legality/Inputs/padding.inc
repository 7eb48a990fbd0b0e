// Makes a file large, and gives it more doubts than are settled.
#include <unistd.h>
volatile int input = 5, sink;
#define TIMES4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
void padding(int x) {
  static int calls;
  TIMES4(TIMES4(TIMES4(TIMES4(sink = input * x + 1;))))
  if (calls++ == x) sync();
}
