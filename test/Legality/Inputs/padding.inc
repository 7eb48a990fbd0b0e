// Makes a file too large to be checked against stock's passes.
#include <unistd.h>
volatile int input = 5, sink;
#define TIMES4(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
void padding(int x) {
  TIMES4(TIMES4(TIMES4(TIMES4(sink = input * x + 1;))))
}
