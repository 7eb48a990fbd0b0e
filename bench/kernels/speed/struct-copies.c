// Structures passed and returned by value through layers of helpers. Nearly all of
// the copies can be removed.
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  long x, y;
} Point;
typedef struct {
  Point low, high;
} Box;
typedef struct {
  Box bounds;
  Point velocity;
  long bounces;
  char name[40];
} Sprite;

static Point plus(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y}; }
static Box moved(Box b, Point by) { return (Box){plus(b.low, by), plus(b.high, by)}; }
static Sprite with_bounds(Sprite s, Box b) {
  s.bounds = b;
  return s;
}
static Sprite bounced(Sprite s, Box room) {
  if (s.bounds.low.x < room.low.x || s.bounds.high.x > room.high.x)
    s.velocity.x = -s.velocity.x, s.bounces++;
  if (s.bounds.low.y < room.low.y || s.bounds.high.y > room.high.y)
    s.velocity.y = -s.velocity.y, s.bounces++;
  return s;
}
static Sprite advanced(Sprite s, Box room) {
  return bounced(with_bounds(s, moved(s.bounds, s.velocity)), room);
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? atoi(argv[1]) : 100;
  Box room = {{0, 0}, {4000, 3000}};
  Sprite sprites[50];
  for (int i = 0; i < 50; i++)
    sprites[i] = (Sprite){{{i, i}, {i + 8, i + 8}}, {1 + i % 5, 1 + i % 3}, 0, "ball"};
  for (int r = 0; r < rounds * 12000; r++)
    for (int i = 0; i < 50; i++)
      sprites[i] = advanced(sprites[i], room);
  printf("%s %ld\n", sprites[7].name, sprites[7].bounces + sprites[9].bounds.low.x);
}
