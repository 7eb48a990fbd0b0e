// Clang counts nothing in system headers. A template that is hot here may be cold
// in another file, so this file calls its own copy.
// RUN: clang++ -O2 -fprofile-instr-generate=%t.profraw %s -o %t.train && %t.train
// RUN: llvm-profdata merge %t.profraw -o %t.profdata
// RUN: %rbc-clangxx -O2 -fprofile-instr-use=%t.profdata -c %s -o %t.o 2>&1 | count 0
// RUN: llvm-nm %t.o | FileCheck %s
// RUN: %rbc-clangxx -O2 -fprofile-instr-use=%t.profdata -c %s -o %t.o -Rpass=rbc 2>&1 \
// RUN:   | FileCheck %s --check-prefix=HOT
// CHECK-DAG: W _ZSt16__introsort_loopIPl{{[^.]*$}}
// CHECK-DAG: t _ZSt16__introsort_loopIPi{{[^.]*}}.local{{$}}
// CHECK-DAG: W _ZSt16__introsort_loopIPi{{[^.]*$}}
// HOT: '_ZSt16__introsort_loopIPi{{.*}}' got level {{[2-6]}}
#include <algorithm>
int Trained[50000];
long Untrained[1000];
int main(int argc, char **) {
  for (int I = 0; I < 50000; I++)
    Trained[I] = I * 7919 % 1001;
  std::sort(Trained, Trained + 50000);
  if (argc > 1)
    std::sort(Untrained, Untrained + argc * 100);
}
