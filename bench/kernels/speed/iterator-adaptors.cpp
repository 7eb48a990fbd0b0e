// Hand-written iterators stacked three deep, and driven by range-based for loops.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <tuple>
#include <utility>
#include <vector>

template <class It> struct Range {
  It first, last;
  It begin() const { return first; }
  It end() const { return last; }
};

template <class A, class B> struct Zip {
  A a;
  B b;
  auto operator*() const { return std::tie(*a, *b); }
  void operator++() { ++a, ++b; }
  bool operator!=(const Zip &o) const { return a != o.a; }
};

template <class It> struct Numbered {
  It it;
  unsigned index;
  auto operator*() const { return std::make_pair(index, *it); }
  void operator++() { ++it, ++index; }
  bool operator!=(const Numbered &o) const { return it != o.it; }
};

template <class A, class B> auto zip(const A &a, const B &b) {
  using It = Zip<decltype(a.begin()), decltype(b.begin())>;
  return Range<It>{{a.begin(), b.begin()}, {a.end(), b.end()}};
}

template <class R> auto numbered(const R &r) {
  return Range<Numbered<decltype(r.begin())>>{{r.begin(), 0}, {r.end(), 0}};
}

static unsigned weigh(const std::vector<unsigned> &a, const std::vector<unsigned> &b) {
  unsigned sum = 0;
  for (auto [index, pair] : numbered(zip(a, b)))
    sum += (std::get<0>(pair) ^ index) + std::get<1>(pair);
  return sum;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  std::vector<unsigned> up(100), down(100);
  std::iota(up.begin(), up.end(), 1);
  std::iota(down.begin(), down.end(), 500);
  unsigned sum = 0;
  for (int r = 0; r < rounds * 50000; r++) {
    sum += weigh(up, down);
    up[r % 100] = sum;
  }
  std::printf("%u\n", sum);
}
