// RUN: rm -rf %t && mkdir %t && cd %t && %bitcode %s -o p.bc
// RUN: echo 640 | rbc-sim -sweep=caches.data.size=16384,49152 -sweep=rbc-level=0,4 -sweep=mdes=impact-1,impact-4 \
// RUN:   -csv=t.csv -plot=p.svg -stats-file=s.json p.bc -- '=1,"<' | FileCheck %s
// CHECK:      caches.data.size rbc-level mdes cycles instructions ipc exit_status
// CHECK-NEXT: 16384 0 impact-1
// CHECK-NEXT: 16384 0 impact-4
// CHECK-NEXT: 16384 4 impact-1
// CHECK-COUNT-4: 49152 {{[04]}} impact
// CHECK-NOT:  {{impact|done}}
//
// The 40 KiB that the program reads fit only the larger cache.
// RUN: %python -c "import csv, json, xml.dom.minidom as xml; \
// RUN:   rows, runs = [*csv.DictReader(open('t.csv'))], json.load(open('s.json')); \
// RUN:   assert [int(r['cycles']) for r in rows] == [r['cycles'] for r in runs]; \
// RUN:   assert [int(r['data_cache.misses']) // 640 for r in rows] == [10] * 4 + [1] * 4; \
// RUN:   assert all(r['description.caches.data.size'] == r['caches.data.size'] for r in rows); \
// RUN:   assert all(r['options.rbc-level'] == r['rbc-level'] for r in rows); \
// RUN:   assert int(rows[0]['cycles']) > int(rows[2]['cycles']) > int(rows[3]['cycles']); \
// RUN:   assert len(xml.parse('p.svg').getElementsByTagName('polyline')) == 4; \
// RUN:   json.dump(runs[7]['description'], open('again.yaml', 'w'))"
//
// A result's description makes that result again.
// RUN: echo 640 | rbc-sim -mdes=again.yaml -rbc-level=4 -stats-file=again.json -csv=one.csv p.bc -- =1
// RUN: %python -c "import csv, json; \
// RUN:   first, again = json.load(open('s.json'))[7], json.load(open('again.json')); \
// RUN:   assert all(first[key] == again[key] for key in ('cycles', 'description')); \
// RUN:   assert [r['options.arguments'][1:] for r in csv.DictReader(open('one.csv'))] == ['=1']"
//
// RUN: echo 1 | rbc-sim -mdes=impact-1 -sweep=issue-width=1,8 p.bc 2>&1 | FileCheck %s --check-prefix=IDLE
// IDLE:     warning: the machine's 4 units cannot fill an issue width of 8
// IDLE-NOT: warning
//
// DEFINE: %{fails} = p.bc 2>&1 | FileCheck %s --check-prefix=ERROR
// RUN: not rbc-sim -sweep=issue-width %{fails} -DWHY="expected FIELD=VALUE,VALUE"
// RUN: not rbc-sim -sweep=issue-width=1,0 %{fails} -DWHY="override 'issue-width=0': expected a whole number"
// RUN: not rbc-sim -sweep=rbc-level=1,9 %{fails} -DWHY="invalid level '9'"
// RUN: not rbc-sim -sweep=issue-width=1 -trace=t %{fails} -DWHY="-trace shows one run"
// RUN: not rbc-sim -plot=p.svg %{fails} -DWHY="-plot needs a -sweep"
// RUN: echo 1 | not rbc-sim -sweep=issue-width=1 -plot=p.svg -plot-key=speed %{fails} -DWHY="no number 'speed'"
// ERROR: error: {{.*}}[[WHY]]
#include <stdio.h>

volatile char lines[1024][64];
int main(void) {
  int count = 0, sum = 0;
  scanf("%d", &count);
  for (int pass = 0; pass < 10; pass++)
    for (int i = 0; i < count; i++)
      sum += lines[i][0];
  puts("done");
  return sum;
}
