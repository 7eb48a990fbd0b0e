// No execution uses these symbols, in a file too large to be checked against stock.
// RUN: %like-stock %t %rbc-clang -- %s
#include "Inputs/padding.inc"
volatile int result;
void absent(void);

// No input selects the arm that has the address.
void selected(int x) {
  int address = (int)(long)absent, large = 0;
  if (x > 4) large = 1;
  result = 3;
  result = x <= 4 && large ? address : x;
}

// Stock works out that the assumption is false.
void absent_too(int);
static void require(int ok) { if (!ok) __builtin_unreachable(); }
void assumed(int x) {
  for (int i = 0; i < 100; i++) {
#define TWICE(statement) statement statement
    TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(if (input < 0) result = i;))))))
    if (input == -7) {
      require(__builtin_snprintf(0, 0, "%s", "ab") != 2);
      absent_too(x);
    }
  }
}

int main(int argc, char **argv) { selected(argc); }
