// No single cast leads to another address space, so this call stays as it is.
// REQUIRES: x86_64
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -c %s -o %t.o
void *get(long);
int other(void);
void __seg_gs *f(long x, int c) {
  if (c) return (void __seg_gs *)(unsigned long)get(x);
  return (void __seg_gs *)(long)(other() + 1);
}
