// Two scenes for Chipmunk2D.
//
// Usage: sandbox grains STEPS SEED   discs and squares pile up in a funnel
//        sandbox cloth STEPS SEED    a net of springs and pins, probed by queries
#include <chipmunk/chipmunk.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 24 };
static cpBody *Bodies[SIDE * SIDE];

static double between(double Low, double High) {
  return Low + (High - Low) * (rand() % 1000) / 1000;
}

static void addBodies(cpSpace *Space, double Radius, int Squares) {
  for (int I = 0; I < SIDE * SIDE; ++I) {
    cpBody *Body = Bodies[I] = cpSpaceAddBody(Space, cpBodyNew(1, 20));
    cpBodySetPosition(Body, cpv(I % SIDE * 10 + between(0, 1), I / SIDE * 10));
    cpShape *Shape = Squares && I % 4 == 0
                         ? cpBoxShapeNew(Body, 2 * Radius, 2 * Radius, 0)
                         : cpCircleShapeNew(Body, Radius, cpvzero);
    cpShapeSetFriction(cpSpaceAddShape(Space, Shape), 0.4);
  }
}

static void addFunnel(cpSpace *Space) {
  for (int Side = -1; Side <= 1; Side += 2)
    cpSpaceAddShape(Space, cpSegmentShapeNew(cpSpaceGetStaticBody(Space),
                                             cpv(120, -30),
                                             cpv(120 + 400 * Side, 40), 5));
}

static void weave(cpSpace *Space) {
  cpSpaceUseSpatialHash(Space, 10, 2000);
  for (int I = 0; I < SIDE * SIDE; ++I) {
    cpBody *Above = I + SIDE < SIDE * SIDE ? Bodies[I + SIDE]
                                           : cpSpaceGetStaticBody(Space);
    cpSpaceAddConstraint(Space,
                         cpPinJointNew(Bodies[I], Above, cpvzero, cpvzero));
    if (I % SIDE)
      cpSpaceAddConstraint(Space, cpDampedSpringNew(Bodies[I], Bodies[I - 1],
                                                    cpvzero, cpvzero, 9, 50, 1));
  }
}

int main(int Argc, char **Argv) {
  if (Argc != 4)
    return 1;
  int Cloth = strcmp(Argv[1], "cloth") == 0;
  srand(atoi(Argv[3]));
  cpSpace *Space = cpSpaceNew();
  cpSpaceSetGravity(Space, cpv(0, -100));
  addBodies(Space, Cloth ? 1 : 5, !Cloth);
  Cloth ? weave(Space) : addFunnel(Space);
  int Hits = 0;
  for (int Step = atoi(Argv[2]); Step > 0; --Step) {
    cpSpaceStep(Space, 1 / 60.);
    for (int Probe = 0; Cloth && Probe < 50; ++Probe) {
      cpVect From = cpv(between(0, 240), between(0, 240));
      Hits += !!cpSpaceSegmentQueryFirst(Space, From, cpvzero, 0,
                                         CP_SHAPE_FILTER_ALL, NULL);
    }
  }
  for (int I = 0; I < SIDE * SIDE; ++I)
    printf("%.3f\n", cpBodyGetPosition(Bodies[I]).y);
  printf("%d\n", Hits);
}
