// Forward differentiation with dual numbers, of a polynomial that is expanded by
// template recursion. Hundreds of one-line functions each run equally often.
#include <cstdio>
#include <cstdlib>

template <class T> struct Dual {
  T value, slope;
};
template <class T> Dual<T> operator+(const Dual<T> &a, const Dual<T> &b) {
  return {a.value + b.value, a.slope + b.slope};
}
template <class T> Dual<T> operator*(const Dual<T> &a, const Dual<T> &b) {
  return {a.value * b.value, a.value * b.slope + a.slope * b.value};
}

template <class T> struct Lift {
  static T from(unsigned n) { return n; }
};
template <class T> struct Lift<Dual<T>> {
  static Dual<T> from(unsigned n) { return {Lift<T>::from(n), Lift<T>::from(0)}; }
};

template <int N> struct Term {
  static unsigned coefficient() { return Term<N - 1>::coefficient() * 5 + N; }
  template <class T> static T horner(const T &x) {
    return Term<N - 1>::horner(x) * x + Lift<T>::from(coefficient());
  }
};
template <> struct Term<0> {
  static unsigned coefficient() { return 1; }
  template <class T> static T horner(const T &) { return Lift<T>::from(1); }
};

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  unsigned sum = 0;
  for (unsigned i = 0; i < rounds * 27000u; i++) {
    auto y = Term<24>::horner(Dual<Dual<unsigned>>{{i, 1}, {1, 0}});
    sum += y.value.value ^ y.slope.slope;
  }
  std::printf("%u\n", sum);
}
