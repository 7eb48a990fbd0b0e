// The counts that weights predict after a transform are those of a real run.
// How the trips of an unrolled loop fall on its copies is only an estimate.
// RUN: %check-profile --prepare=mem2reg --passes=fplicm %s
// RUN: %check-profile --prepare=mem2reg --passes=rbc-superblock --tolerance=0.1 %s
// RUN: %check-profile --prepare=mem2reg --passes=rbc-tail-duplicate %s

// The check does notice a transform that loses the weights.
// RUN: not %check-profile --passes='function(lower-switch)' %s | FileCheck %s
// CHECK: main {{.*}} has count {{.*}} but ran {{[0-9]+}} times

#include <stdio.h>

long scale = 3, data[1000];

int main(void) {
  long sum = 0;
  for (int i = 0; i < 1000; ++i) {
    data[i] = scale * scale / 7 + scale / 3 + i;
    if (i % 100 == 99)
      scale = data[i] % 50;
    sum += i;
  }
  for (int i = 0; i < 1000; ++i) {
    switch (data[i] % 50) {
    case 1:
      sum *= 3;
      break;
    case 20:
      sum /= 2;
    }
    sum = sum % 1000 + i;
  }
  printf("%ld\n", sum);
}
