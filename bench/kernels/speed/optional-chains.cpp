// Checked arithmetic that passes std::optional and std::tuple from step to step.
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <tuple>

using Maybe = std::optional<unsigned>;

static Maybe add(Maybe a, Maybe b) {
  if (!a || !b || *a + *b < *a)
    return std::nullopt;
  return *a + *b;
}
static Maybe subtract(Maybe a, Maybe b) {
  return a && b && a >= b ? Maybe(a.value() - b.value()) : std::nullopt;
}
template <class F> static Maybe then(Maybe a, F f) { return a ? f(*a) : Maybe(); }

static std::tuple<Maybe, Maybe> split(unsigned n) {
  return {n % 7 ? Maybe(n / 7) : Maybe(), n & 255};
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  unsigned sum = 0;
  for (unsigned i = 0; i < rounds * 970000u; i++) {
    Maybe high, low;
    std::tie(high, low) = split(i);
    auto halve = [](unsigned n) { return n % 2 ? Maybe() : Maybe(n / 2); };
    sum += then(subtract(add(high, low), 100u), halve).value_or(1);
  }
  std::printf("%u\n", sum);
}
