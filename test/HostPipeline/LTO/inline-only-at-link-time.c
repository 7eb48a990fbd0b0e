// No file defines work, which is small enough to inline once the link knows the mode.
// RUN: %rbc-clang -O2 -flto=thin -mllvm -rbc-level=0 -DSETTING -c %s -o %t.o
// RUN: %like-stock %t %rbc-clang -Wl,--load-pass-plugin=%plugin -- -flto=thin %s %t.o
int mode(void);
#ifdef SETTING
int mode(void) { return 0; }
#else
#include "../../Legality/Inputs/padding.inc"
inline int work(int m) {
  if (m) { TIMES4(TIMES4(TIMES4(sink = input + m;))) }
  return 0;
}
int main(void) { return work(mode()); }
#endif
