// RUN: %like-stock %t %rbc-clangxx -- %s
// None of these functions exists.
void missing(int), unused(int);
struct Options {
  static bool verbose() { return false; }
  bool Trace = false;
  bool trace() const { return Trace; }
};
template <class T> static bool isWide() { return sizeof(T) > 8; }
__attribute__((noinline)) void first(int x) { if (Options::verbose() || isWide<int>()) missing(x); }
__attribute__((noinline)) void second(int x) { Options O; if (O.trace()) unused(x); }
int main() {}
