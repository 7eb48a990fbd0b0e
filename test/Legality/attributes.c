// RUN: %like-stock %t %rbc-clang -- -Werror %s
// REQUIRES: x86_64
#include <immintrin.h>
static inline __attribute__((always_inline)) void *caller(void) { return __builtin_frame_address(0); }
static int twice(int x) { return 2 * x; }
__attribute__((flatten, noinline)) int flat(int x) { return twice(x) + (caller() == __builtin_frame_address(0)); }
__attribute__((minsize, noinline)) int small(int x) { return twice(x); }
__attribute__((optnone, noinline)) int plain(int x) { return twice(x) + (caller() != 0); }
__attribute__((naked)) int bare(void) { __asm__("movl $7, %eax; ret"); }
__attribute__((target("sse4.1"))) static inline int lane(__m128i v) { return _mm_extract_epi32(v, 2); }
__attribute__((target("sse4.1"), noinline)) int vector(int x) { return lane(_mm_slli_epi32(_mm_set1_epi32(x), 3)); }
int main(int argc, char **argv) {
  return argc > 1 && flat(argc) + small(argc) + plain(argc) + bare() + vector(argc) != 5 + 4 + 5 + 7 + 16;
}
