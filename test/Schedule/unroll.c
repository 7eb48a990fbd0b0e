// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='lower-expect,sroa,simplifycfg,loop(loop-rotate),rbc-superblock' -S %t.bc -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: clang %t.ll -o %t && %t

// Each copy's counter is computed from the first.
// CHECK-LABEL: @find(
// CHECK:       add nsw i32 [[I:%[a-z.0-9]+]], 1
// CHECK:       add nsw i32 [[I]], 2
// CHECK:       add nsw i32 [[I]], 3
int find(const int *numbers, int count, int wanted, int *sum) {
  int i, a = 0, b = 1;
  for (i = 0; i < count; i++) {
    if (__builtin_expect(numbers[i] == wanted, 0))
      break;
    int old = a;
    a = b;
    b = old;
  }
  *sum = a * 2 + b;
  return i;
}

// CHECK-LABEL: @dont_unroll_calls(
// CHECK-NOT:   unrolled
// CHECK:       ret
int dont_unroll_calls(const int *numbers, int count) {
  int total = 0, sum;
  for (int i = 0; i < count; i++)
    total += find(numbers, count, i, &sum);
  return total;
}

// Every trip count, by each of the two exits.
int main(void) {
  int numbers[40], sum;
  for (int i = 0; i < 40; i++)
    numbers[i] = i;
  for (int n = 0; n < 40; n++)
    if (find(numbers, 40, n, &sum) != n || sum != 1 + n % 2 ||
        find(numbers, n, -1, &sum) != n || sum != 1 + n % 2)
      return 1;
  return dont_unroll_calls(numbers, 10) != 45;
}
