// RUN: %check-profile --mode='edges;atomic' --flags=-O2 %s
// RUN: %rbc-clang -O2 -mllvm -rbc-instrument=edges -mllvm -rbc-atomic-counters -S -emit-llvm %s -o - | FileCheck %s

// CHECK-NOT: store {{.*}}@__profc_
// CHECK: atomicrmw add {{.*}}@__profc_
// CHECK-NOT: store {{.*}}@__profc_

#include <pthread.h>

static void *work(void *unused) {
  volatile int sum = 0;
  for (int i = 0; i < 300000; ++i)
    if (i % 3)
      ++sum;
  return unused;
}

int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; ++i)
    pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], 0);
}
