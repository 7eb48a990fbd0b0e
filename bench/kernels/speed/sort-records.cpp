// The standard algorithms on records: sort, stable sort, unique and binary search.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <tuple>
#include <vector>

struct Runner {
  int club, seconds, number;
  auto key() const { return std::tie(club, seconds, number); }
};

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  unsigned seed = 5, sum = 0;
  auto faster = [](const Runner &a, const Runner &b) { return a.seconds < b.seconds; };
  for (int r = 0; r < rounds * 39; r++) {
    std::vector<Runner> field(500);
    std::generate(field.begin(), field.end(), [&, number = 0]() mutable {
      seed = seed * 134775813 + 1;
      return Runner{int(seed >> 26), int(seed >> 10 & 4095), number++};
    });
    std::sort(field.begin(), field.end(),
              [](const Runner &a, const Runner &b) { return a.key() < b.key(); });
    field.erase(std::unique(field.begin(), field.end(),
                            [](auto &a, auto &b) { return a.club == b.club; }),
                field.end());
    std::stable_sort(field.begin(), field.end(), faster);
    sum += std::lower_bound(field.begin(), field.end(), Runner{0, 300, 0}, faster) -
           field.begin() + field.front().number;
  }
  std::printf("%u\n", sum);
}
