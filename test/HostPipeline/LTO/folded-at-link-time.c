// Only the link knows that the guard is false, and that the call can go.
// RUN: %rbc-clang -O2 -flto=thin -mllvm -rbc-level=0 -DSETTING -c %s -o %t.thin.o
// RUN: %like-stock %t %rbc-clang -Wl,--load-pass-plugin=%plugin -- -flto=thin %s %t.thin.o
// RUN: %rbc-clang -O2 -flto -mllvm -rbc-level=0 -DSETTING -c %s -o %t.full.o
// RUN: %like-stock %t %rbc-clang -Wl,--load-pass-plugin=%plugin -- -flto %s %t.full.o
int level(int);
#ifdef SETTING
int level(int x) { return x & 3; }
#else
void absent(void);
#define USER(name) __attribute__((noinline)) void name(int x) { if (level(x) > 7) absent(); }
USER(first) USER(second) USER(third)
int main(int argc, char **argv) {
  first(argc), second(argc), third(argc);
  if (level(argc) > 5)
    absent();
}
#endif
