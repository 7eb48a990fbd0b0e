// A library function costs by the bytes that it touches, and those go through
// the caches. A description of version 1 has one cost for every call.
// RUN: %bitcode -fno-builtin %s -o %t.bc
// DEFINE: %{run} = rbc-sim -rbc-level=4 -summary %t.bc
// RUN: %{run} -mdes=impact-1 -top=20 -mdes-set=caches.data.size=0 2>&1 | FileCheck %s
// CHECK:     Library calls take 100% of all cycles
// CHECK-DAG: {{ }}16,404 {{.*}} 1  memcpy
// CHECK-DAG: {{ }}8,252 {{.*}} 1  calloc
// CHECK-DAG: {{ }}8,212 {{.*}} 1  memset
// CHECK-DAG: {{ }}221 {{.*}} 1  strcmp
// CHECK-DAG: {{ }}121 {{.*}} 1  strlen
// CHECK-DAG: {{ }}70 {{.*}} 1  sin
//
// RUN: %{run} -mdes=impact-1 -mdes-set=caches.data.size=48KiB 2>&1 | FileCheck %s --check-prefix=CACHE
// CACHE: data cache misses 4,1{{[0-9][0-9]}}
//
// RUN: echo '{version: 1, extends: impact-8, library: {memset: 7}}' > %t.yaml
// RUN: %{run} -mdes=%t.yaml 2>&1 | FileCheck %s --check-prefix=FLAT
// FLAT:     data cache misses {{[0-9] }}
// FLAT-DAG: {{ }}20 {{.*}} 1  memcpy
// FLAT-DAG: {{ }}20 {{.*}} 1  sin
// FLAT-DAG: {{ }}7 {{.*}} 1  memset
//
// The same goes for the intrinsics that stand for these functions.
// RUN: %bitcode -fno-math-errno %s -o %t.bc
// RUN: %{run} -mdes=impact-1 -top=20 -mdes-set=caches.data.size=0 2>&1 | FileCheck %s
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { Size = 1 << 16 };
char filled[Size], copied[Size];
char *volatile from = filled, *volatile to = copied, *volatile fresh;
size_t (*volatile measure)(const char *) = strlen;
volatile double angle = 1;

int main(void) {
  fresh = calloc(Size, 1);
  memset(from, 'x', Size);
  from[800] = 0;
  memcpy(to, from, Size);
  angle = sin(angle);
  return strcmp(from, to) || measure(to) != 800;
}
