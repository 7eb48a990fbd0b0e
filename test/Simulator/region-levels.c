// A hot loop that is put back into its cold function keeps its level, and so
// takes as few cycles as if the whole program had that level.
// DEFINE: %{run} = rbc-sim -verify -mdes=impact-8 %s
// RUN: %{run} -rbc-level=6 -stats-file=%t.uniform.json
// RUN: %{run} -rbc-min-region-size=1 -rbc-budget=40% -stats-file=%t.mixed.json \
// RUN:   -pass-remarks='^rbc$' 2>&1 | FileCheck %s
// RUN: %python -c "import json; \
// RUN:   uniform, mixed = (json.load(open(r'%t.' + name + '.json'))['cycles'] for name in ('uniform', 'mixed')); \
// RUN:   assert mixed < 1.02 * uniform, (mixed, uniform)"

// CHECK-DAG: part 1 of 'main' got level 6{{.*}}reintegrated
// CHECK-DAG: : 'main' got level {{[0-3]}}

int printf(const char *, ...);

#define ONCE(n) if (argc > n) printf("%d %s\n", argc * n + n, argv[argc % n]);
#define TEN(n) ONCE(n##0) ONCE(n##1) ONCE(n##2) ONCE(n##3) ONCE(n##4) \
               ONCE(n##5) ONCE(n##6) ONCE(n##7) ONCE(n##8) ONCE(n##9)

int cells[512];

int main(int argc, char **argv) {
  TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6)
  for (int round = 0; round < 200 * argc; round++)
    for (int i = 0; i < 500 * argc; i++)
      cells[i] = cells[i] * 5 + i;
  printf("%d\n", cells[77]);
}
