// On unoptimised code, basic mode replaces a load with a load. It must add next
// to nothing to the loop, or leave it alone.

// RUN: clang -fno-discard-value-names -Xclang -disable-O0-optnone -S -emit-llvm %s -o %t.ll
// RUN: opt -passes=pgo-instr-gen,instrprof %t.ll -o %t.gen.bc
// RUN: clang -fprofile-instr-generate %t.gen.bc -o %t
// RUN: env LLVM_PROFILE_FILE=%t.raw %t > %t.expected
// RUN: llvm-profdata merge %t.raw -o %t.counts
// RUN: opt -passes=pgo-instr-use -pgo-test-profile-file=%t.counts %t.ll -o %t.bc
// RUN: %opt -passes='fplicm<basic>' -S %t.bc -o %t.out.ll
// RUN: FileCheck %s < %t.out.ll
// RUN: clang %t.out.ll -o %t && %t | diff - %t.expected
// RUN: %opt -passes='mem2reg,fplicm<basic>' -S %t.bc -o %t.ssa.ll
// RUN: FileCheck %s --check-prefix=SSA < %t.ssa.ll
// RUN: clang %t.ssa.ll -o %t && %t | diff - %t.expected

#include <stdio.h>

int A[1000], B[1000];

#define LOOP(count, period)                                                    \
  for (int i = 0; i < count; i++) {                                            \
    B[i] += A[j] * 23 + i;                                                     \
    if (i % period == 0)                                                       \
      j = i;                                                                   \
  }

// CHECK-LABEL: @store_moves(
// CHECK: if.then:
// CHECK-NEXT: [[NEW:%.+]] = load i32, ptr %i
// CHECK-NEXT: store i32 [[NEW]], ptr %fplicm.temp
// CHECK-NEXT: br
void store_moves(int j) { LOOP(10, 8) }

// CHECK-LABEL: @dont_drop_store_read_after_loop(
// CHECK: if.then:
// CHECK: store i32 [[NEW:%.+]], ptr %j.addr
// CHECK-NEXT: store i32 [[NEW]], ptr %fplicm.temp
int dont_drop_store_read_after_loop(int j) {
  LOOP(1000, 100)
  return j;
}

// CHECK-LABEL: @dont_drop_store_read_by_next_run(
// CHECK: if.then:
// CHECK: store i32 [[NEW:%.+]], ptr %j.addr
void dont_drop_store_read_by_next_run(int j) {
  for (int run = 0; run < 3; run++)
    LOOP(1000, 100)
}

// CHECK-LABEL: @dont_add_frequent_repairs(
// CHECK-NOT: fplicm
// CHECK: ret
int dont_add_frequent_repairs(int j) {
  LOOP(6, 8)
  return j;
}

// After mem2reg, too, a phi would cost more at -O0 than the load did.
// SSA-LABEL: @global_index(
// SSA: load i32, ptr %fplicm.temp
int j;
void global_index(void) { LOOP(1000, 100) }

int main(void) {
  for (int i = 0; i < 1000; i++)
    A[i] = i * i;
  store_moves(5);
  global_index();
  dont_drop_store_read_by_next_run(5);
  printf("%d\n", dont_drop_store_read_after_loop(5));
  printf("%d\n", dont_add_frequent_repairs(5));
  for (int i = 0; i < 1000; i += 7)
    printf("%d\n", B[i]);
}
