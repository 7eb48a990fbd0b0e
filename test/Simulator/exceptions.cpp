// RUN: %everywhere %s %t
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

struct Noisy {
  const char *Name;
  virtual ~Noisy() { std::printf("~%s\n", Name); }
  Noisy(const char *Name) : Name(Name) {}
};
static Noisy Global("global");

__attribute__((noinline)) long descend(long Depth, long A, long B) {
  Noisy Local("local");
  if (Depth == 0)
    A % 2 ? throw std::runtime_error("odd " + std::to_string(B)) : throw A;
  return descend(Depth - 1, A * 3, B + A) * A + B;
}

int main(int Count, char **) {
  long Kept = Count * 1000;
  double Scale = Count / 8.0;
  for (int I = 0; I != 4; ++I, Kept += I, Scale *= 3)
    try {
      try {
        Kept += I == 3 ? std::vector<int>(2).at(Count + 1) : descend(I, I, Kept);
      } catch (long Value) {
        std::printf("long %ld\n", Value);
        if (Value)
          throw;
      }
    } catch (const std::logic_error &) {
      std::printf("from the library %ld\n", Kept);
    } catch (const std::exception &E) {
      std::printf("%s %ld %g\n", E.what(), Kept, Scale);
    } catch (...) {
      std::printf("again %ld\n", Kept);
    }
}
