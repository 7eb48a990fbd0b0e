"""A plain cycle-by-cycle model of the machine, to check rbc-sim's counts against.

Usage: reference.py BITCODE SCRATCH_PREFIX MACHINES

For each of some random machines, rbc-sim lists the instructions that it ran.
The model takes them one cycle at a time, and remembers nothing between blocks.
"""

import json
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[3] / "bench"))
from rbcbench.machines import random_description  # noqa: E402


class Cache:
    def __init__(self, shape):
        self.shape = shape
        self.sets = defaultdict(list)

    def penalty(self, address):
        size, line, ways = (self.shape[key] for key in ("size", "line", "ways"))
        if size == 0:
            return 0
        number = address // line
        lines = self.sets[number % (size // line // ways)]
        hit = number in lines
        lines[:] = ([number] + [other for other in lines if other != number])[:ways]
        return 0 if hit else self.shape["penalty"]


class Predictor:
    def __init__(self, shape):
        self.shape = shape
        self.table = {}

    def is_wrong(self, address, event, target):
        if self.shape["predictor"] == "perfect":
            return False
        if self.shape["predictor"] == "static":
            return event == "indirect" or (event == "taken") != (target <= address)
        index = address // 4 % self.shape["entries"]
        owner, known = self.table.get(index, (None, None))
        if event == "indirect":
            self.table[index] = (address, target)
            return (owner, known) != (address, target)
        taken = event == "taken"
        if owner != address:
            if taken:
                self.table[index] = (address, 2)
            return taken
        self.table[index] = (address, min(known + 1, 3) if taken else max(known - 1, 0))
        return (known >= 2) != taken


class Processor:
    """`now` counts the cycles in which the pipeline is not frozen."""

    def __init__(self, machine):
        self.machine = machine
        self.code = Cache(machine["caches"]["instruction"])
        self.data = Cache(machine["caches"]["data"])
        self.predictor = Predictor(machine["branches"])
        self.stalls = Counter()
        self.ready, self.busy = {}, Counter()
        self.now = self.issued = self.fetch_resumes = self.working_cycles = 0

    def free_units(self, operation):
        for alternative in operation["reserves"]:
            uses = [(u, self.now + c) for u in alternative for c in alternative[u]]
            if all(self.busy[use] < self.machine["units"][use[0]] for use in uses):
                return uses
        return None

    def obstacle(self, operation, writes, reads):
        if self.now < self.fetch_resumes:
            return "branch_slot"
        times = [*zip(reads, operation["reads"] + [0] * len(reads))]
        times += [(register, operation["latency"]) for register in writes]
        if any(self.ready.get(name, 0) > self.now + delay for name, delay in times):
            return "operand"
        if self.issued == self.machine["issue-width"] or not self.free_units(operation):
            return "unit"
        return None

    def step(self, line):
        address, kind, writes, reads, event, library, _ = line.split("\t")
        writes, reads = ([*filter(None, f.split(","))] for f in (writes, reads))
        operation = self.machine["operations"][kind]
        while cause := self.obstacle(operation, writes, reads):
            self.stalls[cause] += self.issued == 0
            self.now, self.issued = self.now + 1, 0
        self.working_cycles += self.issued == 0
        self.issued += 1
        self.busy.update(self.free_units(operation))
        self.ready.update({name: self.now + operation["latency"] for name in writes})

        event, _, value = event.partition(" ")
        branches = self.machine["branches"]
        self.stalls["instruction_cache"] += self.code.penalty(int(address))
        if event == "access":
            self.stalls["data_cache"] += self.data.penalty(int(value))
        elif value and self.predictor.is_wrong(int(address), event, int(value)):
            self.stalls["mispredict"] += branches["penalty"]
        if library:
            costs = self.machine["library"]
            self.stalls["library"] += costs.get(library, costs["default"])
            self.ready, self.busy = {}, Counter()
            self.now, self.issued = self.now + 1, 0
        elif event in ("taken", "direct", "indirect"):
            self.fetch_resumes = self.now + operation["latency"] + branches["slots"]


bitcode, scratch, count = sys.argv[1:]
for seed in range(int(count)):
    machine = random_description(random.Random(seed))
    Path(f"{scratch}.yaml").write_text(json.dumps(machine))
    command = ["rbc-sim", "-verify", f"-mdes={scratch}.yaml", bitcode]
    command += [f"-rbc-level={(6, 4, 6, 0)[seed % 4]}", f"-stats-file={scratch}.json"]
    subprocess.run([*command, f"-trace={scratch}.trace"], check=True)
    counted = json.loads(Path(f"{scratch}.json").read_text())

    model = Processor(machine)
    lines = Path(f"{scratch}.trace").read_text().splitlines()
    for line in lines:
        model.step(line)
    expected = (len(lines), model.working_cycles + model.stalls.total(), model.stalls)
    found = (counted["instructions"], counted["cycles"], Counter(counted["stalls"]))
    if found != expected or len(lines) < 1000:
        sys.exit(f"machine {seed}:\n  model   {expected}\n  rbc-sim {found}")
