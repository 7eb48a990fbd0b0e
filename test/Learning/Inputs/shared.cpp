[[gnu::noinline]] inline unsigned spin(unsigned n) {
  unsigned state = 1;
  while (n--)
    state = state * 31 + (n >> 1);
  return state;
}

#ifdef FIRST
unsigned unused(unsigned n) { return spin(n); }
#else
int main(int argc, char **) { return spin(argc * 100000) == 0; }
#endif
