// RUN: %like-stock %t %rbc-clangxx -- %s
extern "C" int printf(const char *, ...);
int Alive, Destroyed;
struct Guard { Guard() { ++Alive; } ~Guard() { --Alive; ++Destroyed; } };
__attribute__((noinline)) int check(int I) { Guard G; if (I % 3 == 0) throw I; if (I % 3 == 1) throw 1.5; return I; }
__attribute__((noinline)) int step(int I, bool Rare) {
  Guard Outer;
  if (Rare) {
    try { Guard Inner; return check(I) + check(I + 3); } catch (int Value) { return -Value; }
  }
  return 1;
}
int main(int argc, char **) {
  long Total = 0;
  for (int I = 0; I < 20000; I++)
    try { Total += step(I, argc > 1 && I % 1000 == 0); } catch (double) { Total += 1000000; }
  printf("%ld %d %d\n", Total, Alive, Destroyed);
}
