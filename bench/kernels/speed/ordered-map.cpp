// Books intervals in a std::map, with a tuple as the key, and counts in a std::set.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  std::map<std::tuple<int, int>, int> bookings; // room and start, to end
  std::set<int> refused;
  unsigned seed = 3, sum = 0;
  for (int r = 0; r < rounds * 9800; r++) {
    seed = seed * 22695477 + 1;
    int room = seed >> 29, start = seed >> 12 & 1023, end = start + 1 + (seed >> 8 & 15);
    auto after = bookings.lower_bound({room, start});
    if (after != bookings.end() && after->first < std::tuple(room, end)) {
      sum += after->second;
      bookings.erase(after);
      if (!refused.insert(start & 63).second)
        refused.erase(start & 63);
    } else {
      bookings.emplace_hint(after, std::tuple(room, start), end);
    }
  }
  std::printf("%u %zu %zu\n", sum, bookings.size(), refused.size());
}
