// A plan charges the machine's back end in the place of the host's. From level 5
// to 6 only the machine's takes more effort, and from 1 to 2 only the host's.
// RUN: %bitcode %s -o %t.bc
// RUN: rbc-sim -rbc-budget=50% -rbc-write-plan=%t.machine.json %t.bc
// RUN: rbc-opt -rbc-budget=50% -rbc-write-plan=%t.host.json %t.bc -o %t.out
// RUN: %python -c "import json; \
// RUN:   machine, host = (json.load(open(r'%t.' + name + '.json'))['modules'][0]['regions'][0]['costs'] \
// RUN:                    for name in ('machine', 'host')); \
// RUN:   assert machine[6] - machine[5] > host[6] - host[5] > 0; \
// RUN:   assert machine[2] - machine[1] < host[2] - host[1]"
// Predication and pipelining are charged too, from the level that has them.
// RUN: rbc-sim -rbc-budget=50% -rbc-write-plan=%t.guards.json -mdes-set=predication=full %t.bc
// RUN: rbc-sim -rbc-budget=50% -rbc-write-plan=%t.modulo.json -mdes-set=pipelining=modulo %t.bc
// RUN: %python -c "import json; \
// RUN:   plain, *more = (json.load(open(r'%t.' + name + '.json'))['modules'][0]['regions'][0]['costs'] \
// RUN:                   for name in ('machine', 'guards', 'modulo')); \
// RUN:   assert all(costs[3] == plain[3] and costs[4] > plain[4] for costs in more)"
int main(int argc, char **argv) {
  int sum = 0;
  for (int i = 1; i < argc; i++)
    sum += argv[i][0];
  return sum;
}
