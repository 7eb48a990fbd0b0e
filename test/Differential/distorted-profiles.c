// The harness's lying profiles say what they should, and clang reads them.
//
// RUN: clang -fprofile-instr-generate=%t.profraw %s -o %t && %t
// DEFINE: %{distort} = env PYTHONPATH=%root/bench %python -c \
// DEFINE:   "import pathlib, sys; from rbcbench.differential import profiles; \
// DEFINE:    profiles.write_profile(sys.argv[1], sys.argv[2], pathlib.Path(sys.argv[3]))"
// DEFINE: %{show} = clang -O2 -Xclang -disable-llvm-passes -S -emit-llvm %s -o - \
// DEFINE:   -fprofile-instr-use=%t.profdata
//
// RUN: %{distort} %t.profraw true %t.profdata
// RUN: %{show} | FileCheck %s --check-prefix=TRUE
// TRUE: !"branch_weights", i32 1, i32 501}
//
// RUN: %{distort} %t.profraw inverted %t.profdata
// RUN: %{show} | FileCheck %s --check-prefix=INVERTED
// INVERTED: !"branch_weights", i32 1000001, i32 {{[0-9]+}}}
//
// RUN: %{distort} %t.profraw all-zero %t.profdata
// RUN: %{show} | FileCheck %s --check-prefix=ZERO
// ZERO: !"function_entry_count", i64 0}
//
// RUN: %{distort} %t.profraw stale %t.profdata
// RUN: %{show} 2>&1 | FileCheck %s --check-prefix=STALE
// STALE: profile data may be out of date

// Only some functions go stale, so there must be enough of them.
#define CHAIN(f, next)                                                         \
  int f##1(int x) { return next(x); }                                          \
  int f##2(int x) { return f##1(x); }                                          \
  int f##3(int x) { return f##2(x); }
CHAIN(a, +)
CHAIN(b, a3)
CHAIN(c, b3)

int main(void) {
  for (int i = 0; i < 500; ++i)
    if (c3(i) < 0)
      return 1;
}
