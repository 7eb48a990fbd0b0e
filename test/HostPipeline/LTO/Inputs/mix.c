unsigned mix(unsigned x) { return x * 31 + (x >> 3); }
unsigned fold(unsigned x) { return x ^ x >> 16; }
