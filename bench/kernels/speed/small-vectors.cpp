// Ray and sphere tests on a three-element vector class, whose short constant loops
// must be unrolled before its temporaries can leave memory.
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>

template <int N> struct Vec {
  std::array<double, N> e;
  template <class F> static Vec make(F f) {
    Vec v;
    for (int i = 0; i < N; i++)
      v.e[i] = f(i);
    return v;
  }
  Vec operator-(const Vec &o) const {
    return make([&](int i) { return e[i] - o.e[i]; });
  }
  Vec operator*(double k) const {
    return make([&](int i) { return e[i] * k; });
  }
  double dot(const Vec &o) const {
    double sum = 0;
    for (int i = 0; i < N; i++)
      sum += e[i] * o.e[i];
    return sum;
  }
  Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

struct Sphere {
  Vec<3> centre;
  double radius;
  double shade(const Vec<3> &ray) const {
    Vec<3> nearest = ray * centre.dot(ray) - centre;
    double depth = radius * radius - nearest.dot(nearest);
    return depth > 0 ? depth : 0;
  }
};

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  std::array<Sphere, 20> scene;
  for (int i = 0; i < 20; i++)
    scene[i] = {{{i % 5 - 2., i / 5 - 2., 6. + i % 3}}, .4 + .02 * i};
  double light = 0;
  for (int r = 0; r < rounds * 19000; r++) {
    Vec<3> ray = Vec<3>{{r % 97 / 97. - .5, r % 89 / 89. - .5, 1}}.unit();
    for (const Sphere &sphere : scene)
      light += sphere.shade(ray);
  }
  std::printf("%.3f\n", light);
}
