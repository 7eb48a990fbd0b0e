// A chain of signal stages behind an interface. The objects are local, so each
// virtual call resolves once the constructors have been inlined.
#include <cstdio>
#include <cstdlib>

namespace {
struct Stage {
  virtual ~Stage() = default;
  virtual unsigned next() = 0;
};

struct Ramp : Stage {
  unsigned value;
  explicit Ramp(unsigned start) : value(start) {}
  unsigned next() override { return value += 3; }
};

struct Clip : Stage {
  Stage &source;
  unsigned mask;
  Clip(Stage &source, unsigned mask) : source(source), mask(mask) {}
  unsigned next() override { return source.next() & mask; }
};

struct Smooth : Stage {
  Stage &source;
  unsigned last = 0;
  explicit Smooth(Stage &source) : source(source) {}
  unsigned next() override { return last = (last + source.next()) / 2; }
};

unsigned drain(Stage &stage, int count) {
  unsigned sum = 0;
  while (count--)
    sum += stage.next();
  return sum;
}
} // namespace

int main(int argc, char **argv) {
  int rounds = argc > 1 ? std::atoi(argv[1]) : 100;
  unsigned sum = 0;
  for (int r = 0; r < rounds * 300; r++) {
    Ramp ramp(r);
    Clip clip(ramp, 1023);
    Smooth smooth(clip);
    sum += drain(smooth, 1000);
  }
  std::printf("%u\n", sum);
}
