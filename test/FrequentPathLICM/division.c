// The reciprocal gives exact quotients and remainders at the edges of each type.
//
// RUN: clang -O1 -Xclang -disable-llvm-passes -S -emit-llvm %s -o %t.ll
// RUN: clang %t.ll -o %t && %t > %t.expected
// RUN: %opt -passes=lower-expect,sroa,simplifycfg,fplicm -pass-remarks=fplicm \
// RUN:   %t.ll -o %t.bc 2>&1 | FileCheck %s
// RUN: clang %t.bc -o %t && %t | diff - %t.expected
// CHECK-COUNT-12: hoisted the reciprocal

#include <stdio.h>

typedef unsigned long long u64;
enum { Count = 6 * 64 + 200 };
static u64 edges[Count];

#define CHECK_TYPE(name, type, lowest)                                         \
  static void name(void) {                                                     \
    u64 hash = 0;                                                              \
    type d = 1;                                                                \
    for (int i = 0; __builtin_expect(i < Count * Count, 1); i++) {             \
      type x = edges[i % Count];                                               \
      if (__builtin_expect(x != (type)(lowest) || d != (type)-1, 1))           \
        hash = (hash * 31 + x / d) * 31 + x % d;                               \
      if (__builtin_expect(i % Count == Count - 1, 0))                         \
        d = (type)edges[i / Count] ?: 1;                                       \
    }                                                                          \
    printf(#name " %llu\n", hash);                                             \
  }

CHECK_TYPE(u16, unsigned _BitInt(16), 0)
CHECK_TYPE(s16, _BitInt(16), 1 << 15)
CHECK_TYPE(u32, unsigned, 0)
CHECK_TYPE(s32, int, 1u << 31)
CHECK_TYPE(unsigned64, u64, 0)
CHECK_TYPE(signed64, long long, 1ull << 63)

int main(void) {
  u64 random = 1;
  for (int i = 0; i < Count; i++) {
    random = random * 6364136223846793005u + 1442695040888963407u;
    u64 near = (1ull << i / 6 % 64) + i % 3 - 1;
    edges[i] = i >= 6 * 64 ? random >> i % 64 : i % 6 < 3 ? near : -near;
  }
  u16(), s16(), u32(), s32(), unsigned64(), signed64();
}
