// Expression templates over arrays: a wave equation written as one formula, which
// must collapse into a single vector loop.
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

template <class Derived> struct Expr {
  const Derived &self() const { return static_cast<const Derived &>(*this); }
};

struct Scalar : Expr<Scalar> {
  float value;
  explicit Scalar(float value) : value(value) {}
  float at(int) const { return value; }
};

struct View : Expr<View> {
  float *data;
  explicit View(float *data) : data(data) {}
  float at(int i) const { return data[i]; }
  View shifted(int by) const { return View(data + by); }
  template <class E> void assign(const Expr<E> &e, int size) {
    for (int i = 0; i < size; i++)
      data[i] = e.self().at(i);
  }
};

template <class Op, class L, class R> struct Binary : Expr<Binary<Op, L, R>> {
  L left;
  R right;
  Binary(const L &left, const R &right) : left(left), right(right) {}
  float at(int i) const { return Op()(left.at(i), right.at(i)); }
};

template <class L, class R> auto operator+(const Expr<L> &l, const Expr<R> &r) {
  return Binary<std::plus<>, L, R>(l.self(), r.self());
}
template <class L, class R> auto operator-(const Expr<L> &l, const Expr<R> &r) {
  return Binary<std::minus<>, L, R>(l.self(), r.self());
}
template <class R> auto operator*(float l, const Expr<R> &r) {
  return Binary<std::multiplies<>, Scalar, R>(Scalar(l), r.self());
}

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100, size = 512;
  std::vector<float> a(size + 2), b(size + 2), c(size + 2);
  for (int i = 1; i <= size; i++)
    a[i] = b[i] = i % 17;
  View past(&a[1]), now(&b[1]), next(&c[1]);
  for (int r = 0; r < rounds * 11000; r++) {
    next.assign(2.f * now - past +
                    .25f * (now.shifted(-1) - 2.f * now + now.shifted(1)),
                size);
    std::swap(past, now);
    std::swap(now, next);
  }
  std::printf("%.3f\n", now.at(100));
}
