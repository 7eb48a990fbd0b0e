// Stock inlines the series and works it out, so nothing is fused. Counters must
// not keep it from being inlined.
// REQUIRES: x86_64
// DEFINE: %{flags} = -O2 -mfma -ffp-contract=fast -S %s -o -
// RUN: clang %{flags} | FileCheck %s
// RUN: %rbc-clang %{flags} -mllvm -rbc-learn=@unit | FileCheck %s
// CHECK-LABEL: sum:
// CHECK-NOT: vf{{n?}}m
static const double scales[] = {0.1, 0.10000001};
double result;

static __attribute__((cold)) void series(int x) {
  double d = 0.3;
  for (int i = 0; i < ({ struct { unsigned low : 3; long v : 40; } s; s.low = x; s.v = 6; (int)s.v; }); i++)
    d = d * 0.7 - scales[i & 1] * i;
  result = d;
}
void sum(int x) { series(x); }
