static unsigned rotate(unsigned x) { return x << 5 | x >> 27; }

unsigned hash(unsigned rounds, int mixes) {
  unsigned state = 1;
  for (unsigned i = 0; i < rounds * 1000; ++i) {
    state = rotate(state) * 31 + i;
    if (mixes)
      for (unsigned j = 0; j < 1 + (state & 3); ++j)
        state ^= state >> 3;
  }
  return state;
}
