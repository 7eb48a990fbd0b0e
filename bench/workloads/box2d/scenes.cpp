// Two scenes for Box2D.
//
// Usage: scenes boxes STEPS SEED    a heap of boxes settles in a bin
//        scenes chains STEPS SEED   balls on joints swing; rays are cast at them
#include <box2d/box2d.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

static float between(float Low, float High) {
  return Low + (High - Low) * (std::rand() % 1000) / 1000;
}

static b2Body *addBody(b2World &World, b2BodyType Type, b2Vec2 At,
                       const b2Shape &Shape) {
  b2BodyDef Definition;
  Definition.type = Type;
  Definition.position = At;
  b2Body *Body = World.CreateBody(&Definition);
  Body->CreateFixture(&Shape, 1);
  return Body;
}

static void addBox(b2World &World, b2BodyType Type, b2Vec2 At, b2Vec2 Half) {
  b2PolygonShape Box;
  Box.SetAsBox(Half.x, Half.y);
  addBody(World, Type, At, Box);
}

static void addBoxes(b2World &World) {
  addBox(World, b2_staticBody, {0, -1}, {16, 1});
  for (float Side : {-15, 15})
    addBox(World, b2_staticBody, {Side, 20}, {1, 20});
  for (int I = 0; I < 300; ++I)
    addBox(World, b2_dynamicBody, {I % 20 * 1.3f - 12.5f, 0.6f + I / 20 * 1.1f},
           {between(0.3f, 0.65f), between(0.3f, 0.6f)});
}

static void addChains(b2World &World) {
  b2CircleShape Ball;
  Ball.m_radius = 0.3f;
  for (int Chain = 0; Chain < 24; ++Chain) {
    b2Vec2 At(Chain * 3, 20 + Chain % 4);
    b2Body *Last = addBody(World, b2_staticBody, At, Ball);
    for (int Link = 0; Link < 16; ++Link) {
      At += b2Vec2(between(0.6f, 0.9f), -0.2f);
      b2Body *Next = addBody(World, b2_dynamicBody, At, Ball);
      Next->SetBullet(Link == 15);
      if (Link % 3 == 0) {
        b2DistanceJointDef Rod;
        Rod.Initialize(Last, Next, Last->GetPosition(), At);
        World.CreateJoint(&Rod);
      } else if (Link % 3 == 1) {
        b2RevoluteJointDef Hinge;
        Hinge.Initialize(Last, Next, Last->GetPosition());
        World.CreateJoint(&Hinge);
      } else {
        b2WeldJointDef Weld;
        Weld.Initialize(Last, Next, At);
        World.CreateJoint(&Weld);
      }
      Last = Next;
    }
  }
}

struct NearestHit : b2RayCastCallback {
  float Sum = 0;
  float ReportFixture(b2Fixture *, const b2Vec2 &, const b2Vec2 &,
                      float Fraction) override {
    Sum += Fraction;
    return Fraction;
  }
};

int main(int Argc, char **Argv) {
  if (Argc != 4)
    return 1;
  bool Chains = std::strcmp(Argv[1], "chains") == 0;
  std::srand(std::atoi(Argv[3]));
  b2World World({0, -10});
  World.SetAllowSleeping(false);
  Chains ? addChains(World) : addBoxes(World);
  NearestHit Hits;
  for (int Step = std::atoi(Argv[2]); Step > 0; --Step) {
    World.Step(1 / 60.f, 8, 3);
    for (int Ray = 0; Chains && Ray < 100; ++Ray)
      World.RayCast(&Hits, {between(0, 70), 0}, {between(0, 70), 25});
  }
  for (b2Body *Body = World.GetBodyList(); Body; Body = Body->GetNext())
    std::printf("%.3f %.3f\n", Body->GetPosition().x, Body->GetPosition().y);
  std::printf("%.3f\n", Hits.Sum);
}
