// A pragma or a vector library changes results, and only the vectoriser obeys them.
// REQUIRES: x86_64
// DEFINE: %{levels} = %rbc-clang -O2 -fno-math-errno -fopenmp-simd -mllvm -rbc-level=0 \
// DEFINE:   -Rpass=^rbc$ -c %s -o %t.o
// RUN: %{levels} 2>&1 | FileCheck %s --check-prefixes=CHECK,SCALAR
// RUN: %{levels} -fveclib=libmvec 2>&1 | FileCheck %s --check-prefixes=CHECK,LIBRARY
#include <math.h>

// CHECK-DAG: 'by_openmp' got level 4 (loop): a pragma asks for vectors
float by_openmp(float *a, int n) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

// CHECK-DAG: 'by_clang' got level 4 (loop): a pragma asks for vectors
float by_clang(float *a, int n) {
  float sum = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

// CHECK-DAG: 'forbidden' got level 0
float forbidden(float *a, int n) {
  float sum = 0;
#pragma clang loop vectorize(disable)
  for (int i = 0; i < n; i++) sum += a[i];
  return sum;
}

// SCALAR-DAG: 'sines' got level 0
// LIBRARY-DAG: 'sines' got level 4 (loop): its vector library rounds otherwise
void sines(double *a, int n) {
  for (int i = 0; i < n; i++) a[i] = sin(a[i]);
}
