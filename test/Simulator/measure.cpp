// Each part of the program makes its own number of library calls, which shows
// what has been measured.
// DEFINE: %{calls} = -summary 2>&1 | FileCheck %s
// RUN: clang++ -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: rbc-sim -rbc-level=4 %t.bc %{calls} -DCALLS=1,111
// RUN: rbc-sim -rbc-level=4 -measure=work::recurse %t.bc %{calls} -DCALLS=10
// RUN: rbc-sim -rbc-level=0 -measure=work::throws %t.bc %{calls} -DCALLS=100
// RUN: rbc-sim -rbc-level=6 -measure=work::throws -measure=work::recurse %t.bc %{calls} -DCALLS=110
// RUN: rbc-sim -rbc-level=4 -DMARKED %s %{calls} -DCALLS=1,000
// CHECK: {{ }}[[CALLS]]  getpid
//
// RUN: not rbc-sim -measure=recurse %t.bc 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: -measure: the program defines no function 'recurse'
// RUN: rbc-sim -measure=unused %t.bc 2>&1 | FileCheck %s --check-prefix=UNUSED
// UNUSED: warning: the code to measure never ran
#include <unistd.h>

extern "C" void rbc_sim_start(), rbc_sim_stop();

[[gnu::noinline]] void spend(int calls) {
  while (calls--)
    getpid();
}
void unused() { spend(1); }

namespace work {
void recurse(int depth) {
  if (depth)
    recurse(depth - 1);
  spend(2);
}
void throws() {
  spend(100);
  throw 1;
}
} // namespace work

int main() {
  work::recurse(4);
  try {
    work::throws();
  } catch (int) {
    spend(1);
  }
  for (int i = 0; i < 2; i++) {
#ifdef MARKED
    rbc_sim_start();
#endif
    spend(500);
#ifdef MARKED
    rbc_sim_stop();
#endif
  }
}
