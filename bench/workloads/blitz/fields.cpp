// Simulations on Blitz++ arrays.
//
// Usage: fields flow STEPS WAVE    shallow water, on slices of 2-D arrays
//        fields react STEPS WAVE   a reaction in 3-D, with masks and reductions
#include <blitz/array.h>
#include <cstdio>
#include <cstdlib>
#include <string>

using namespace blitz;

static void flow(int Steps, double Wave) {
  const int N = 128;
  Array<double, 2> H(N, N), U(N, N), V(N, N), Next(N, N);
  firstIndex X;
  secondIndex Y;
  H = 1 + 0.1 * sin(X * Wave) * cos(Y * Wave);
  Next = H;
  U = 0;
  V = 0;
  Range I(1, N - 2), J(1, N - 2);
  for (int Step = 0; Step < Steps; ++Step) {
    U(I, J) = 0.999 * U(I, J) - 0.05 * (H(I + 1, J) - H(I, J));
    V(I, J) = 0.999 * V(I, J) - 0.05 * (H(I, J + 1) - H(I, J));
    Next(I, J) = H(I, J) - 0.05 * H(I, J) *
                               (U(I, J) - U(I - 1, J) + V(I, J) - V(I, J - 1));
    cycleArrays(H, Next);
    if (Step % 10 == 0)
      std::printf("%d %.6f\n", Step, sum(H * (pow2(U) + pow2(V))));
  }
}

static void react(int Steps, float Wave) {
  const int N = 32;
  Array<float, 3> Fuel(N, N, N), Heat(N, N, N), Burnt(N, N, N);
  Array<float, 2> Hottest(N, N);
  firstIndex X;
  secondIndex Y;
  thirdIndex Z;
  Fuel = 1;
  Heat = 1.1f + sin((X + 2 * Y + 3 * Z) * Wave);
  for (int Step = 0; Step < Steps; ++Step) {
    Burnt = where(Heat > 1.f && Fuel > 0.01f, 0.01f * Fuel * sqrt(Heat), 0.f);
    Fuel -= Burnt;
    Burnt += 0.01f * Heat.transpose(thirdDim, firstDim, secondDim);
    Heat = 0.99f * Heat + Burnt;
    Hottest = max(Heat(X, Y, Z), Z);
    std::printf("%.4f %d\n", mean(Hottest), int(count(Fuel < 0.5f)));
  }
}

int main(int Argc, char **Argv) {
  if (Argc != 4)
    return 1;
  if (Argv[1] == std::string("flow"))
    flow(std::atoi(Argv[2]), std::atof(Argv[3]));
  else
    react(std::atoi(Argv[2]), std::atof(Argv[3]));
}
