unsigned idle(unsigned value) {
  unsigned steps = 0;
  for (; value > 1; ++steps)
    value = value & 1 ? 3 * value + 1 : value / 2;
  return steps;
}
