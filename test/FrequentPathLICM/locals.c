// In unoptimised code, a chain runs through local variables.

// RUN: clang -gline-tables-only -fno-discard-value-names -Xclang -disable-O0-optnone -S -emit-llvm %s -o %t.ll
// RUN: opt -passes=pgo-instr-gen,instrprof %t.ll -o %t.gen.bc
// RUN: clang -fprofile-instr-generate %t.gen.bc -o %t
// RUN: env LLVM_PROFILE_FILE=%t.raw %t > %t.expected
// RUN: llvm-profdata merge %t.raw -o %t.counts
// RUN: opt -passes=pgo-instr-use -pgo-test-profile-file=%t.counts %t.ll -o %t.bc
// RUN: %opt -passes=fplicm -pass-remarks=fplicm %t.bc -o %t.out.bc 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='hoisted fdiv'
// RUN: clang %t.out.bc -o %t && %t | diff - %t.expected
// RUN: %opt -passes='fplicm<basic>' -pass-remarks-missed=fplicm -S %t.bc -o %t.out.ll 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISSED
// RUN: not grep ' phi ' %t.out.ll
// RUN: clang %t.out.ll -o %t && %t | diff - %t.expected

#include <stdio.h>

double out[64];

void every_read(void) {
  double s = 3;
  // MISSED: load of 'i' not hoisted: store to 'i' at {{.*}}locals.c:[[@LINE+2]] on the frequent path
  // MISSED-NOT: store to 'i' at {{.*}}locals.c:[[@LINE+1]] on
  for (int i = 0; i < 1000; i++) {
    double t = s * 1.5, scale = 5;
    // CHECK: :[[@LINE+1]]:{{.*}} hoisted fdiv
    double u = t / 7;
    // CHECK: :[[@LINE+1]]:{{.*}} hoisted fdiv
    double v = t / 11;
    if (i & 1)
      out[0] += u;
    // CHECK: :[[@LINE+1]]:{{.*}} hoisted fdiv
    out[i & 63] += (i + u) * v + t / scale;
    if (i % 100 == 0)
      s += 1;
  }
}

void rare_write_between(void) {
  double s = 3;
  for (int i = 0; i < 1000; i++) {
    double t = s * 1.5;
    if (i % 100 == 7)
      t = s += 1;
    // CHECK: :[[@LINE+1]]:{{.*}} hoisted fdiv
    out[i & 63] += t / 7;
  }
}

void dont_choose_between_stores(void) {
  double s = 3, old = 1;
  for (int i = 0; i < 1000; i++) {
    double t = s * 1.5;
    if (i & 1)
      t = s * 2.5;
    out[i & 63] += t / 7 + old / 3;
    old = s;
    if (i % 100 == 0)
      s += 1;
  }
}

int main(void) {
  every_read();
  rare_write_between();
  dont_choose_between_stores();
  for (int i = 0; i < 64; i++)
    printf("%a\n", out[i]);
}
