// Counting from clang: two files that share an inline function, and two runs.
// RUN: rm -rf %t && mkdir %t
// DEFINE: %{count} = %rbc-clangxx -O2 -mllvm -rbc-instrument=edges -fprofile-generate
// RUN: %{count} -DOTHER -c %s -o %t/other.o
// RUN: %{count} %s %t/other.o -o %t/app
// RUN: env LLVM_PROFILE_FILE=%t/1.profraw %t/app
// RUN: env LLVM_PROFILE_FILE=%t/2.profraw %t/app
// RUN: llvm-profdata merge %t/1.profraw %t/2.profraw -o %t/app.profdata

// DEFINE: %{use} = %rbc-clangxx -O0 -Werror -S -emit-llvm %s -o - -mllvm -rbc-profile-use
// RUN: %rbc-clangxx -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t/app.bc
// RUN: %opt -passes='rbc-profile-use<file=%t/app.profdata>,lower-expect,print<rbc-counts>' -disable-output %t/app.bc 2>&1 | FileCheck %s
// RUN: %rbc-clangxx -O2 -S -emit-llvm %s -o - -mllvm -rbc-profile-use=%t/app.profdata 2>&1 | FileCheck %s --check-prefix=CLANG

// CHECK: profile instrumented: describes 2 of 2 functions
// CHECK: function main: 2 counted
// CHECK: function _Z6sharedi: 60 counted
// CHECK-NEXT: block {{.*}}: 60
// CHECK-NEXT: block {{.*}}: 16

// CLANG-NOT: warning
// CLANG: !"ProfileSummary"
// CLANG: !"function_entry_count", i64 2}

// An edited function is unknown, and that does not fail the build.
// RUN: %rbc-clangxx -O2 -Werror -DEDITED -c %s -o %t/edited.o -mllvm -rbc-profile-use=%t/app.profdata 2>&1 | FileCheck %s --check-prefix=STALE
// STALE: note: {{.*}}count-from-clang.cpp: 'main' changed after the profile was taken

// RUN: not %{use}=%t/1.profraw 2>&1 | FileCheck %s --check-prefix=RAW
// RAW: error: {{.*}}1.profraw: this is a raw profile; run llvm-profdata merge on it
// RUN: not %{use}=%t/none 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: {{.*}}none: No such file
// RUN: touch %t/empty && not %{use}=%t/empty 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: error: {{.*}}empty: the file is empty
// RUN: head -c 20 %t/app.profdata > %t/cut && not %{use}=%t/cut 2>&1 | FileCheck %s --check-prefix=CUT
// RUN: head -c -1 %t/app.profdata > %t/cut && not %{use}=%t/cut 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: error: {{.*}}cut: the profile is cut off
// RUN: not %opt -passes='rbc-profile-use<file=%t/app.bc>' -disable-output %t/app.bc 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: error: {{.*}}app.bc: not a profile from llvm-profdata merge

void visibleInOneFile();
int other();

inline int shared(int x) {
  visibleInOneFile();
  if (__builtin_expect(x % 4 == 0, 1))
    return 1;
  return 0;
}

#ifdef OTHER
void visibleInOneFile() {}
int other() {
  int sum = 0;
  for (int i = 0; i < 20; ++i)
    sum += shared(i);
  return sum;
}
#else
int main() {
  int sum = other();
  for (int i = 0; i < 10; ++i)
    sum += shared(i);
#ifdef EDITED
  if (sum > 100)
    return 2;
#endif
  return sum != 8;
}
#endif
