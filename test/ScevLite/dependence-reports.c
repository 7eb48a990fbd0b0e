// RUN: clang -O2 -g -Xclang -disable-llvm-passes -emit-llvm -S %s -o %t.ll
// RUN: %opt -passes='sroa,simplifycfg,print<scev-lite-deps>,print<scev-lite>' -disable-output %t.ll 2>&1 | FileCheck %s
// RUN: %opt -passes='sroa,simplifycfg,print<scev-lite-deps-json>' -disable-output %t.ll \
// RUN:   | %python -m json.tool --json-lines --compact | FileCheck %s --check-prefix=JSON

int table[100];

// CHECK-LABEL: function shift
// CHECK:       Src: {{.*}} load {{.*}} --> Dst: store
// CHECK-NEXT:    anti direction [>] distance [-4]
// CHECK-NEXT:    read values at {{.*}}reports.c:[[@LINE+11]] --> write values at {{.*}}reports.c:[[@LINE+11]]
// CHECK:         confused
// CHECK-NEXT:    read values at {{.*}} --> write table at {{.*}}reports.c:[[@LINE+10]]
// CHECK:       Loop {{.*}}: sequential, vector width 1 ({{.*}}reports.c:[[@LINE+7]])
// JSON:      {"version":1,"function":"shift","has_all_pairs":true,
// JSON-SAME: "accesses":[{"array":"values","effect":"read","location":"{{.*}}reports.c:[[@LINE+6]]"
// JSON-SAME: "dependences":[
// JSON-SAME: {"kind":"anti","sink":1,"source":0,"vectors":[{"direction":[">"],"distance":[-4]}]}
// JSON-SAME: "is_parallel":false
void shift(int *values, int n) {
  for (int i = 0; i < n; i++) {
    values[i + 4] = values[i];
    table[i] = 0;
  }
}

// CHECK-LABEL: function triangle
// CHECK:       backedge-taken count is {79,+,-1}<
// JSON: "function":"triangle"
void triangle(void) {
  for (int i = 0; i < 80; i++)
    for (int j = i + 1; j < 80; j++)
      table[j]++;
}

// CHECK-LABEL: function symbolic_triangle
// CHECK:       backedge-taken count is {(-1 + %0),+,-1}<
void symbolic_triangle(int n) {
  for (int i = 0; i < n; i++)
    for (int j = i + 1; j < n; j++)
      table[j]++;
}

// CHECK-LABEL: function dont_drop_needed_maximum
// CHECK:       backedge-taken count is ((80 smax
void dont_drop_needed_maximum(void) {
  for (int i = 0; i < 81; i++)
    for (int j = i + 1; j < 80; j++)
      table[j]++;
}
