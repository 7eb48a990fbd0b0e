unsigned sort(unsigned rounds) {
  unsigned items[64], seed = 1, sum = 0;
  while (rounds--) {
    for (int i = 0; i < 64; ++i) {
      int at = i;
      for (seed = seed * 69069 + 1; at > 0 && items[at - 1] > seed; --at)
        items[at] = items[at - 1];
      items[at] = seed;
    }
    sum += items[9];
  }
  return sum;
}
