// What stock says, or leaves in the object, besides the code.
// REQUIRES: x86_64
// RUN: %train
// DEFINE: %{compile} = %rbc-clang -O2 -fprofile-instr-use=%t.profdata -S %s -o -
// RUN: %{compile} -Wmisexpect 2>&1 | FileCheck %s --check-prefix=EXPECT
// RUN: %{compile} -ftime-report 2>&1 | grep 'Machine code generation'
// RUN: %{compile} -mllvm -rbc-level=0 | grep ".cg_profile main, callee"
// RUN: %rbc-clang -O2 -mllvm -rbc-level=0 -S %s -o - | FileCheck %s
volatile int sink;
__attribute__((noinline)) void callee(int x) { sink = x; }
// CHECK-LABEL: aligned:
// CHECK: .p2align 7
void aligned(int n) { [[clang::code_align(128)]] for (int i = 0; i < n; i++) sink = i; }
int main(int argc, char **argv) {
  for (int i = 0; i < 10000; i++)
    // EXPECT: warning: {{.*}} [-Wmisexpect]
    if (__builtin_expect(argc == 1, 0))
      callee(i);
}
