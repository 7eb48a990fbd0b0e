// The library does not define a program's specialisations of its templates.
// RUN: %like-stock %t %rbc-clangxx -- %s
#include <cstdio>
#include <functional>
struct Key { int value; };
template <> struct std::hash<Key> { std::size_t operator()(const Key &) const; };
int flag;
__attribute__((noinline)) void check(int argc) {
  flag = 0;
  for (int i = 0; i < argc; i++)
    if (flag)
      std::printf("%zu\n", std::hash<Key>()(Key{i}));
}
int main(int argc, char **) {
  check(argc);
  std::puts("linked");
}
