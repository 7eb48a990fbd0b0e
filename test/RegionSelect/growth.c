// A function grows by at most a quarter, however many side entrances it has.
// RUN: clang -O2 -Xclang -disable-llvm-passes -emit-llvm -c %s -o %t.bc
// RUN: %opt -passes='lower-expect,sroa,rbc-superblock' -pass-remarks=rbc -pass-remarks-missed=rbc %t.bc -o %t.out.bc 2>&1 | FileCheck %s
// RUN: clang %t.out.bc -o %t && %t
// CHECK: copied {{[0-9]+}} instructions
// CHECK: the function has grown enough
#define ONE if (__builtin_expect(x % 11 == 0, 0)) x /= 11; x = x * 3 % 1000 + 1;
#define TEN ONE ONE ONE ONE ONE ONE ONE ONE ONE ONE
int main(int argc, char **argv) {
  int x = argc, y = argc;
  TEN TEN TEN TEN TEN
  for (int i = 0; i < 50; i++)
    y = (y % 11 ? y : y / 11) * 3 % 1000 + 1;
  return x != y;
}
