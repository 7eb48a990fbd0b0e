// RUN: %bitcode %s -o %t.bc
// RUN: rbc-sim -mdes=impact-2 -mdes-set=library.puts=500 -rbc-level=3 -stats-file=%t.json %t.bc -- 3 | FileCheck %s --check-prefix=OUT
// RUN: %python -c "import json; s = json.load(open(r'%t.json')); \
// RUN:   assert s['ipc'] == s['instructions'] / s['cycles'] and s['exit_status'] == 0; \
// RUN:   assert all(sum(r['cycles'] for r in s[k]) == s['cycles'] for k in ('functions', 'regions')); \
// RUN:   assert s['library']['puts'] == {'calls': 3, 'cycles': 1500}; \
// RUN:   assert s['stalls']['library'] == sum(f['cycles'] for f in s['library'].values()); \
// RUN:   assert s['functions'][0]['level'] == 3"
// RUN: rbc-sim -rbc-level=0 -save-ir=%t.0.bc %t.bc
// RUN: rbc-sim -rbc-level=0 -passes= %t.0.bc -- 3 | FileCheck %s --check-prefix=OUT
// OUT-COUNT-3: line
//
// RUN: not rbc-sim -max-cycles=100000 -progress -stats-file=%t.json %t.bc 2>&1 | FileCheck %s --check-prefix=LIMIT
// RUN: %python -c "import json; s = json.load(open(r'%t.json')); \
// RUN:   assert s['exit_status'] is None and 100000 < s['cycles'] < 100100"
// LIMIT: rbc-sim: {{[0-9]+}} cycles
// LIMIT: rbc-sim: stopped at the limit of 100,000 cycles
//
// RUN: not --crash rbc-sim %t.bc -- 0 2>&1 | FileCheck %s --check-prefix=CRASH
// CRASH: rbc-sim: the program died: Segmentation fault
//
// A library function that exits still runs the program's handlers.
// RUN: rm %t.json && not rbc-sim -stats-file=%t.json %t.bc -- -1 | FileCheck %s --check-prefix=OUT1
// RUN: grep -q '"exit_status": 9' %t.json
// OUT1: line
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

int *volatile nowhere;
static void line(void) { puts("line"); }
int main(int argc, char **argv) {
  while (argc == 1)
    nowhere = 0;
  int count = atoi(argv[1]);
  if (count < 0) {
    atexit(line);
    errx(9, "negative");
  }
  for (int i = 0; i < count; i++)
    line();
  return count ? 0 : *nowhere;
}
