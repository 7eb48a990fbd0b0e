long here(long n);
long there(long n) { return here(n); }
