// RUN: clang -O2 -Xclang -disable-llvm-passes -fno-discard-value-names -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,early-cse,simplifycfg,print<scev-lite-deps>' -disable-output %t.ll 2>&1 | FileCheck %s

#define FOR(i, from, to) for (int i = from; i < to; i++)

// CHECK-LABEL: function ziv
// CHECK: load {{.*}} store
// CHECK-NEXT: none
// CHECK: Loop %for.cond: sequential, vector width 1
void ziv(int *a, int n) { FOR(i, 0, 9) a[n] = a[n + 1] + i; }

// CHECK-LABEL: function strong_siv
// CHECK: load {{.*}} store
// CHECK-NEXT: anti direction [>] distance [-4]
// CHECK: Loop %for.cond: sequential, vector width 4
void strong_siv(int *a, int n) { FOR(i, 0, n) a[i + 4] = a[i]; }

// CHECK-LABEL: function forward
// CHECK: anti direction [<] distance [1]
// CHECK: Loop %for.cond: sequential, vector width any
void forward(int *a, int n) { FOR(i, 0, n) a[i] = a[i + 1]; }

// CHECK-LABEL: function weak_siv
// CHECK: Loop %for.cond: parallel, vector width any
void weak_siv(int *a, int n) { FOR(i, 1, n) a[i] = a[0]; }

// CHECK-LABEL: function gcd
// CHECK: load {{.*}} store
// CHECK-NEXT: none
void gcd(int *a, int n) { FOR(i, 0, n) FOR(j, 0, n) a[2 * i + 4 * j] = a[6 * j + 1]; }

// CHECK-LABEL: function banerjee
// CHECK: load {{.*}} store
// CHECK-NEXT: none
void banerjee(int *a) { FOR(i, 0, 10) FOR(j, 0, 10) a[i + j] = a[i + j + 19]; }

// CHECK-LABEL: function symbolic_offset
// CHECK: Loop %for.cond: parallel
void symbolic_offset(int *a, int n) { FOR(i, 0, n) a[i + n] = a[i]; }

// CHECK-LABEL: function unsigned_counter
// CHECK: Loop %for.cond: parallel
void unsigned_counter(int *a, unsigned long n) {
  for (unsigned long i = 0; i < n; i++)
    a[2 * i] = a[2 * i + 1];
}

// CHECK-LABEL: function skewed
// CHECK: load {{.*}} store
// CHECK-NEXT: anti direction [> <] distance [-1 1]
// CHECK: Loop %for.cond: sequential
// CHECK: : parallel, vector width any, may not be interchanged with %for.cond
void skewed(int n, int a[n][n]) { FOR(i, 1, n) FOR(j, 0, n - 1) a[i][j] = a[i - 1][j + 1]; }

// CHECK-LABEL: function diagonal
// CHECK: may be interchanged with %for.cond
void diagonal(int *a, int n) {
  FOR(i, 1, n) FOR(j, 1, n) a[i * n + j] = a[(i - 1) * n + j - 1];
}

// CHECK-LABEL: function dont_trust_row_types
// CHECK: Loop %for.cond: sequential
void dont_trust_row_types(int (*a)[8], int n) { FOR(i, 0, n) FOR(j, 0, n) a[i][j] += i; }

// CHECK-LABEL: function dont_miss_partial_overlap
// CHECK: Loop %for.cond: sequential
void dont_miss_partial_overlap(char *a) { FOR(i, 0, 9) *(int *)(a + 3 * i) = i; }

// CHECK-LABEL: function dont_miss_wrapping_subscript
// CHECK: Loop %for.cond: sequential
void dont_miss_wrapping_subscript(int *a) { FOR(i, 0, 300) a[(unsigned char)i] = i; }

// CHECK-LABEL: function dont_separate_pointers
// CHECK: load {{.*}} store
// CHECK-NEXT: confused
void dont_separate_pointers(int *a, int *b) { FOR(i, 0, 9) a[i] = b[i]; }

// CHECK-LABEL: function dont_count_irreducible_cycles
// CHECK: store {{.*}} store
// CHECK-NEXT: confused
int more(void) __attribute__((const));
void dont_count_irreducible_cycles(int *a, int i) {
  if (i)
    goto second;
first:
  a[i++] = 1;
second:
  a[i++] = 2;
  if (i < 50)
    goto first;
}

// CHECK-LABEL: function beside_an_irreducible_cycle
// CHECK: Loop %for.cond: parallel
void beside_an_irreducible_cycle(int *a, int i) {
  FOR(k, 0, 9) a[k] = k;
  if (i)
    goto second;
first:
  i += 3;
second:
  if (++i < 50)
    goto first;
}

// CHECK-LABEL: function constant_address
// CHECK: Loop %for.cond: parallel
float h[400];
float *const upper = h + 200;
void constant_address(void) { FOR(i, 0, 100) h[i] = upper[i] + 1; }

// CHECK-LABEL: function dont_miss_constant_overlap
// CHECK: anti direction [<] distance [200]
void dont_miss_constant_overlap(void) { FOR(i, 0, 201) h[i] = upper[i] + 1; }

// CHECK-LABEL: function halved_counter
// CHECK: Loop %for.cond: parallel
void halved_counter(char *a, int n) {
  for (int i = 0; i < n; i += 2)
    a[i / 2] = i;
}

// CHECK-LABEL: function dont_halve_single_steps
// CHECK: Loop %for.cond: sequential
void dont_halve_single_steps(char *a, int n) { FOR(i, 0, n) a[i / 2] = i; }

// CHECK-LABEL: function inclusive_unsigned_limit
// CHECK: Loop %for.cond: parallel
void inclusive_unsigned_limit(short *a, unsigned n) {
  for (unsigned i = 1; i <= n; i++)
    a[i] = 0;
}
