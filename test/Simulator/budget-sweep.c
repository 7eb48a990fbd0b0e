// A higher level or a larger budget never costs over 2% more cycles, under
// either policy, and the largest budgets give the code of level 6.
// DEFINE: %{sweep} = rbc-sim -j 1 -mdes=impact-8 %s
// RUN: %{sweep} -sweep=rbc-level=0,1,2,3,4,5,6 -csv=%t.levels.csv
// RUN: %{sweep} -sweep=rbc-policy=predictive,pivot -csv=%t.budgets.csv \
// RUN:   -sweep=rbc-budget=10%,20%,30%,40%,50%,60%,80%,99%,100%,100s
// RUN: %python %S/Inputs/falling-cycles.py %t.levels.csv %t.budgets.csv

// Below the full budget, the predictive policy too goes above level 4.
// RUN: %{sweep} -rbc-budget=99% -pass-remarks='^rbc$' 2>&1 | FileCheck %s
// The full budget does not switch to the host's pipeline.
// RUN: %{sweep} -rbc-budget=100% -pass-remarks='^rbc$' 2>&1 | FileCheck %s
// CHECK: 'main' got level 6 (superblock): the budget

int printf(const char *, ...);

short keys[300];

int main(void) {
  unsigned state = 7;
  for (int i = 0; i < 300; i++)
    keys[i] = (state = state * 69069 + 1) >> 18;
  for (int end = 299; end > 0; end--)
    for (int i = 0; i < end; i++)
      if (keys[i] > keys[i + 1]) {
        short larger = keys[i];
        keys[i] = keys[i + 1];
        keys[i + 1] = larger;
      }
  printf("%d\n", keys[150]);
}
