// The heuristics say the same of clang's output and of its SSA form.
// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='print<rbc-branches>' -disable-output %t.bc 2>&1 | FileCheck %s
// RUN: %opt -passes='mem2reg,print<rbc-branches>' -disable-output %t.bc 2>&1 | FileCheck %s
// RUN: %opt -passes='print<rbc-freq>' -disable-output %t.bc 2>&1 | FileCheck %s --check-prefix=FREQ

extern "C" {
void work(int) noexcept, use(int *) noexcept, mayThrow();
void reportError(const char *) noexcept;
[[noreturn]] void die() noexcept;
[[gnu::cold]] void rarely() noexcept;
int *find() noexcept;

// CHECK-LABEL: function errorPaths
// CHECK:      to if.end: 0.9{{.*}} guard
// CHECK-NEXT: to if.then: 0.0{{.*}} null-result {{.*}}returns-negative {{.*}}message error-call
// CHECK:      to if.then{{[0-9]+}}: {{(0.000|.*e-0).*}} negative {{.*}}noreturn
// CHECK:      to if.then{{[0-9]+}}: 0.00{{.*}} equals-constant {{.*}}cold-call
int errorPaths(int x) {
  int *p = find();
  if (!p) {
    reportError("none");
    return -1;
  }
  use(p);
  if (x < 0)
    die();
  if (x == 7)
    rarely();
  return x;
}

// CHECK-LABEL: function hints
// CHECK: to if.then: 0.9995 expected
// CHECK: to if.end{{[0-9]+}}: 0.9995 expected
// CHECK: to if.then{{[0-9]+}}: 0.9995 constant
inline int isLittleEndian() { return 1; }
void hints(int x) {
  if (__builtin_expect(!!(x < 0), 1))
    work(0);
  if (x != 3) [[unlikely]]
    work(1);
  if (isLittleEndian())
    work(2);
}

// CHECK-LABEL: function exceptions
// CHECK: to lpad: 1e-06 unwind
void exceptions() {
  try {
    mayThrow();
  } catch (...) {
  }
}

// CHECK-LABEL: function cases
// CHECK:      switch entry: estimate
// CHECK-NEXT: to sw.default: {{0.000.*}} default noreturn
// CHECK-NEXT: to sw.bb: 0.49
// CHECK-NEXT: to sw.bb1: 0.49
void cases(int x) {
  switch (x) {
  case 1:
    work(1);
    break;
  case 2:
    work(2);
    break;
  default:
    die();
  }
}

// CHECK-LABEL: function trips
// CHECK: to for.body: 0.99 trip-count
// CHECK: to do.body: 0.75 trip-count
// CHECK: to for.cond.cleanup{{[0-9]+}}: 0.12 loop-end
// FREQ-LABEL: function trips
// FREQ: block for.body: 99{{$}}
// FREQ: block do.body: 4{{$}}
void trips(int n) {
  for (int i = 1; i < 100; ++i)
    work(i);
  int j = 8;
  do
    work(j);
  while ((j -= 2) > 0);
  for (int i = 0; i < n; ++i)
    work(i);
}

// The switch that leaves the scope of `local` goes where the code before it chose.
// FREQ-LABEL: function cleanups
// FREQ: block for.body: 9.9{{[0-9]+$}}
// FREQ: block cleanup: 9.9{{[0-9]+$}}
void cleanups() {
  for (int i = 0; i < 10; ++i) {
    int local;
    use(&local);
    if (__builtin_expect(local, 0))
      return;
  }
  work(0);
}
}
