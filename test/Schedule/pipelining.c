// RUN: clang -O1 -emit-llvm -c %s -o %t.bc
// DEFINE: %{print} = %opt -disable-output -pass-remarks=rbc-pipeline -pass-remarks-missed=rbc-pipeline %t.bc -passes
// RUN: %{print}='print<rbc-schedule><mdes=impact-4;pipelining=modulo>' 2>&1 | FileCheck %s
// RUN: %{print}='print<rbc-schedule><mdes=impact-4>' 2>&1 | FileCheck %s --check-prefix=OFF
// RUN: %{print}='print<rbc-schedule><mdes=impact-4;pipelining=modulo;speculation=restricted>' 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RESTRICTED
// OFF-NOT: {{remark|kernel}}

// Seven instructions take two cycles.
// CHECK:          pipelined a loop in scale; resource bound 2, recurrence bound 1, interval 2, list schedule 7
// CHECK:          kernel, interval 2
// A counted loop needs no speculated load.
// RESTRICTED:     pipelined a loop in scale; resource bound 2, recurrence bound 1, interval 2
// RESTRICTED-NOT: silent
void scale(long n, double k, double *restrict p, double *restrict q) {
  for (long i = 0; i < n; i++)
    q[i] += k * p[i];
}

// A load, a multiply and an add take 6 cycles, over a distance of 2 or 3.
// CHECK: a loop in two_back{{.*}} recurrence bound 3, interval 3
// CHECK: a loop in three_back{{.*}} recurrence bound 2, interval 2
void two_back(long n, double k, double *p) {
  for (long i = 0; i < n; i++)
    p[i + 2] = p[i] * k + k;
}
void three_back(long n, double k, double *p) {
  for (long i = 0; i < n; i++)
    p[i + 3] = p[i] * k + k;
}

// CHECK: a loop in dont_pass_an_alias{{.*}} resource bound 2, recurrence bound 6, interval 6
void dont_pass_an_alias(long n, double k, double *p, double *q) {
  for (long i = 0; i < n; i++)
    q[i] = p[i] * k + k;
}

// Only speculation lets a load start before the one that may end the loop.
// CHECK:      pipelined a loop in search; resource bound 1, recurrence bound 1, interval 1
// CHECK:      load.32.silent
// RESTRICTED: did not pipeline a loop in search{{.*}} recurrence bound 3
int *search(int *p) {
  while (*++p > 7)
    ;
  return p;
}

// CHECK: did not pipeline a loop in dont_pipeline_calls: every way round it has a call
void other(long);
void dont_pipeline_calls(long n) {
  for (long i = 0; i < n; i++)
    other(i);
}
