// The game of life on a std::unordered_map with a user's key, hash and equality.
#include <cstdio>
#include <cstdlib>
#include <unordered_map>
#include <unordered_set>

struct Cell {
  int x, y;
  bool operator==(const Cell &) const = default;
};
struct Hash {
  size_t operator()(const Cell &c) const { return c.x * 8191u + c.y; }
};
using World = std::unordered_set<Cell, Hash>;

static World step(const World &world) {
  std::unordered_map<Cell, int, Hash> neighbours;
  for (const Cell &cell : world)
    for (int dx : {-1, 0, 1})
      for (int dy : {-1, 0, 1})
        if (dx || dy)
          neighbours[{cell.x + dx, cell.y + dy}]++;
  World next;
  for (const auto &[cell, count] : neighbours)
    if (count == 3 || (count == 2 && world.contains(cell)))
      next.insert(cell);
  return next;
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  size_t sum = 0;
  for (int r = 0; r < rounds; r++) {
    World world = {{r + 1, 0}, {r + 2, 0}, {r, 1}, {r + 1, 1}, {r + 1, 2}};
    for (int generation = 0; generation < 85; generation++)
      world = step(world);
    sum += world.size();
  }
  std::printf("%zu\n", sum);
}
