/* A plotter's interpreter, whose unit and rotation modes seldom change. */
#include "kernel.h"

enum opcode { MOVE, DRAW, SET_UNIT, SET_ANGLE };
struct command { enum opcode op; float x, y; };
struct plotter { double unit, degrees; };
static struct command commands[N];
static float points[2 * N];

static double radians(const struct plotter *p) { return p->degrees * M_PI / 180; }

NOINLINE int interpret(const struct command *c, int n, struct plotter *p,
                       float *out) {
  int drawn = 0;
  double x = 0, y = 0;
  for (const struct command *end = c + n; c != end; c++) {
    switch (c->op) {
    case SET_UNIT:
      p->unit = c->x;
      break;
    case SET_ANGLE:
      p->degrees = c->x;
      break;
    case DRAW:
      out[drawn++] = x;
      out[drawn++] = y;
      /* fall through */
    case MOVE:
      x += p->unit * (c->x * cos(radians(p)) - c->y * sin(radians(p)));
      y += p->unit * (c->x * sin(radians(p)) + c->y * cos(radians(p)));
    }
  }
  return drawn;
}

static void make_input(void) {
  for (int i = 0; i < N; i++) {
    enum opcode op = !below(200) ? SET_UNIT + below(2) : below(3) ? DRAW : MOVE;
    commands[i] = (struct command){op, 1 + below(90), below(90)};
  }
}

static uint64_t work(unsigned round) {
  struct plotter p = {1, 0};
  return fabs(points[round * 97 % interpret(commands, N, &p, points)]);
}
