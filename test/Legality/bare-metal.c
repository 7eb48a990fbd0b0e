// Kernels and firmware link no support library, and may discard sections. Stock's
// objects need no symbol here, and no relocation of data.
// REQUIRES: x86_64
// DEFINE: %{flags} =
// DEFINE: %{check} = %rbc-clang -O2 -mllvm -rbc-level=0 %{flags} -c %s -o %t.o && \
// DEFINE:   llvm-objdump -r %t.o | not grep -E '__|_Unwind|R_X86_64_64|teardown'
// REDEFINE: %{flags} = -m32 -fno-pic -DWIDE
// RUN: %{check}
// REDEFINE: %{flags} = --target=thumbv7m-none-eabi -DREAL=float -fno-unwind-tables
// RUN: %{check}
// REDEFINE: %{flags} = -DREAL=__float128
// RUN: %{check}
// REDEFINE: %{flags} = -ffreestanding -fPIE -fstack-protector-strong -DKERNEL
// RUN: %{check}

volatile unsigned reg;

#if defined WIDE
unsigned long long sectors(unsigned long long n, int shift) { return n / (1ull << shift); }

#elif defined REAL
void set_clock(REAL *mhz, int k) {
  *mhz = 48;
  if (k) reg = 1;
  reg = *mhz * 1000;
}

#elif defined KERNEL
unsigned no_canary(unsigned v) {
  unsigned char bytes[4];
  for (int i = 0; i < 4; i++) bytes[i] = v >> 8 * i;
  unsigned sum = 0;
  for (int i = 0; i < 4; i++) sum += bytes[i];
  return sum;
}

void unchecked_copy(char *to, char *from, long n) {
  __builtin___memcpy_chk(to, from, n, __builtin_object_size(to, 0));
}

void put(const char *);
void before_relocation(void) {
  const char *lines[] = {"one", "two", "three"};
  for (int i = 0; i < 3; i++) put(lines[i]);
}

__attribute__((section(".exit.text"), noinline)) void teardown(int x) { reg = x; }
struct device { int hotplug, n; };
void probe(struct device *d, int k) {
  d->hotplug = 0;
  if (k) d->n++;
  if (d->hotplug) teardown(k);
}
#endif
