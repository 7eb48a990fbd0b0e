// Level 3 vectorises countable loops, obeys the host's flags, and leaves the
// costlier loop passes to level 4.
// REQUIRES: x86_64
// DEFINE: %{level} = %rbc-clang -O2 -fplugin=%plugin -S -emit-llvm %s -o - -mllvm -rbc-level
// RUN: %{level}=3 | FileCheck %s --check-prefixes=CHECK,VECTOR
// RUN: %{level}=3 -fno-vectorize | not grep 'x float>'
// RUN: %{level}=2 | not grep 'x float>'
// RUN: %{level}=3 -Rpass=loop-unroll 2>&1 | not grep 'run-time trip count'
// RUN: %{level}=4 -Rpass=loop-unroll 2>&1 | grep 'run-time trip count'
// RUN: %like-stock %t %rbc-clang -- %s
float a[1000], b[1000];

// CHECK-LABEL: @add(
// VECTOR: fadd <{{[0-9]+}} x float>
__attribute__((noinline)) void add(int n) {
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

// CHECK-LABEL: @sum(
__attribute__((noinline)) float sum(int n) {
  float s = 0;
  for (int i = 0; i < n; i++)
    s += a[i];
  return s;
}

int main(int argc, char **argv) {
  b[998] = 2;
  add(1000 - (argc > 9));
  return sum(1000) != 2;
}
