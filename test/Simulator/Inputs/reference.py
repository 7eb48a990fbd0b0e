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
from types import SimpleNamespace

sys.path.append(str(Path(__file__).resolve().parents[3] / "bench"))
from rbcbench.machines import random_description  # noqa: E402


class Cache:
    def __init__(self, shape):
        self.shape = shape
        self.sets = defaultdict(list)  # the line that was used last comes first

    def set_of(self, address):
        size, line, ways = (self.shape[key] for key in ("size", "line", "ways"))
        return self.sets[address // line % (size // line // ways)]

    def find(self, address):
        start = address - address % self.shape["line"]
        return next((x for x in self.set_of(address) if x.start == start), None)

    def use(self, address):
        """Gives the line, whether it is new, and the line that it evicted."""
        lines, found = self.set_of(address), self.find(address)
        start = address - address % self.shape["line"]
        line = found or SimpleNamespace(start=start, dirty=False, prefetched=False)
        lines[:] = [line] + [other for other in lines if other is not line]
        evicted = lines.pop() if len(lines) > self.shape["ways"] else None
        return line, not found, evicted


class Memory:
    def __init__(self, shapes, processor):
        self.shapes, self.processor, self.events = shapes, processor, processor.events
        self.code, self.data, self.level2 = (
            Cache(shapes[name]) for name in ("instruction", "data", "level2")
        )
        self.misses = []  # when each arrives
        self.streams = defaultdict(lambda: (0, 0))

    def use_level2(self, address, write):
        """Gives the cycles that a read adds to the first level's penalty."""
        shape = self.shapes["level2"]
        if not shape["size"]:
            return 0
        line, new, evicted = self.level2.use(address)
        line.dirty |= write
        if evicted and evicted.dirty:
            self.events["level2_cache.write_backs"] += 1
            self.processor.freeze("write_back", shape["write-back"])
        self.events["level2_cache.lookups"] += not write
        self.events["level2_cache.misses"] += new and not write
        return shape["penalty"] * new

    def fetch(self, address):
        shape = self.shapes["instruction"]
        if shape["size"]:
            line, new, _ = self.code.use(address)
            if new:
                self.events["instruction_cache.misses"] += 1
                cycles = shape["penalty"] + self.use_level2(line.start, False)
                self.processor.freeze("instruction_cache", cycles)

    def fill(self, address):
        shape = self.shapes["data"]
        line, _, evicted = self.data.use(address)
        if evicted and evicted.dirty:
            counted = bool(shape["write-back"] or self.shapes["level2"]["size"])
            self.events["data_cache.write_backs"] += counted
            self.processor.freeze("write_back", shape["write-back"])
            self.use_level2(evicted.start, True)
        cycles = shape["penalty"] + self.use_level2(line.start, False)
        line.arrives = self.processor.time + cycles
        return line

    def ahead(self, address, site, first_use):
        """The address to prefetch, if any."""
        shape = self.shapes["data"]
        line, distance = shape["line"], shape["prefetch-distance"]
        if shape["prefetch"] == "next-line" and first_use:
            return address + distance * line
        last, stride = self.streams[site % 256]
        self.streams[site % 256] = (address, address - last)
        if shape["prefetch"] == "stride" and address - last == stride:
            if address // line != last // line:
                step = max(abs(stride), line)
                return address + distance * (step if stride > 0 else -step)
        return None

    def access(self, address, write, site):
        """Gives the cycle in which the line arrives."""
        shape, processor = self.shapes["data"], self.processor
        self.events["data_cache.lookups"] += 1
        if not shape["size"]:
            return 0
        limit, missed = shape["outstanding-misses"], not self.data.find(address)
        if missed:
            self.events["data_cache.misses"] += 1
            while limit and sum(t > processor.time for t in self.misses) == limit:
                processor.freeze("data_cache", 1)
            self.misses = [t for t in self.misses if t > processor.time]
            self.misses.append(self.fill(address).arrives)
        line = self.data.use(address)[0]
        line.dirty |= write
        self.events["prefetches.useful"] += line.prefetched
        wanted = self.ahead(address, site, missed or line.prefetched)
        line.prefetched = False
        if wanted is not None and not self.data.find(wanted):
            self.events["prefetches.issued"] += 1
            self.fill(wanted).prefetched = True
        if not limit:
            processor.await_data(line.arrives)
        return line.arrives


def count_towards(table, index, outcome):
    """Trains a 2-bit counter, and gives what it predicted."""
    known = table.get(index, 1)
    table[index] = min(known + 1, 3) if outcome else max(known - 1, 0)
    return known >= 2


class Predictor:
    def __init__(self, shape):
        self.shape = shape
        self.buffer, self.local, self.shared, self.choices = {}, {}, {}, {}
        self.history = 0
        self.returns = [0] * shape["return-stack"]

    def called(self, address):
        self.returns = (self.returns + [address + 4])[1:]

    def buffer_is_wrong(self, address, event, target):
        index = address // 4 % self.shape["entries"]
        owner, known = self.buffer.get(index, (None, None))
        if event == "indirect":
            self.buffer[index] = (address, target)
            return (owner, known) != (address, target)
        taken = event == "taken"
        if owner != address:
            if taken:
                self.buffer[index] = (address, 2)
            return taken
        count = min(known + 1, 3) if taken else max(known - 1, 0)
        self.buffer[index] = (address, count)
        return (known >= 2) != taken

    def history_is_wrong(self, address, taken):
        entries = self.shape["entries"]
        index = (address // 4 ^ self.history) % entries
        guess = shared = count_towards(self.shared, index, taken)
        self.history = (2 * self.history + taken) % 2 ** self.shape["history"]
        if self.shape["predictor"] == "tournament":
            index = address // 4 % entries
            local = count_towards(self.local, index, taken)
            if local != shared:
                follows_shared = count_towards(self.choices, index, shared == taken)
                guess = shared if follows_shared else local
        return guess != taken

    def is_wrong(self, address, event, target):
        kind = self.shape["predictor"]
        if event == "return":
            self.returns.insert(0, self.returns.pop())
            return self.returns[0] != target
        if kind == "perfect":
            return False
        if kind == "static":
            return event == "indirect" or (event == "taken") != (target <= address)
        if kind == "btb" or event == "indirect":
            return self.buffer_is_wrong(address, event, target)
        return self.history_is_wrong(address, event == "taken")


class Processor:
    """`time` counts all cycles, and `now` those in which the pipeline moves."""

    def __init__(self, machine):
        self.machine = machine
        self.stalls, self.events = Counter(), Counter()
        self.memory = Memory(machine["caches"], self)
        self.predictor = Predictor(machine["branches"])
        self.ready, self.loaded, self.busy = {}, {}, Counter()
        self.time = self.now = self.issued = 0
        self.fetch_resumes = self.working_cycles = 0

    def advance(self):
        self.time, self.now, self.issued = self.time + 1, self.now + 1, 0

    def freeze(self, cause, cycles):
        self.stalls[cause] += cycles
        self.time += cycles

    def await_data(self, cycle):
        while self.time < cycle:
            self.freeze("data_cache", 1)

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

    def call_library(self, name, site, ranges):
        self.await_data(max(self.loaded.values(), default=0))
        costs, line = self.machine["library"], self.machine["caches"]["data"]["line"]
        self.freeze("library", costs.get(name, costs["default"]))
        self.ready, self.busy = {}, Counter()
        self.advance()
        done = 0
        for number, text in enumerate(filter(None, ranges.split(","))):
            kind, start, length = text.split()
            for address in range(int(start), int(start) + int(length)):
                if address == int(start) or address % line == 0:
                    first, write = address - address % line, kind == "write"
                    self.await_data(self.memory.access(first, write, site + number))
                rate = self.machine["library-bytes-per-cycle"]
                self.freeze("library", int(done % rate == 0))
                done += 1

    def step(self, line):
        fields = line.split("\t")
        address, kind, writes, reads, event, library, text, cycle, _, ranges = fields
        writes, reads = ([*filter(None, f.split(","))] for f in (writes, reads))
        address, operation = int(address), self.machine["operations"][kind]
        while cause := self.obstacle(operation, writes, reads):
            self.stalls[cause] += self.issued == 0
            self.advance()
        self.memory.fetch(address)
        for name in writes + reads:
            self.await_data(self.loaded.get(name, 0))
        if self.time != int(cycle):
            sys.exit(f"{line}\nThe model issues this in cycle {self.time}.")
        self.working_cycles += self.issued == 0
        self.issued += 1
        self.busy.update(self.free_units(operation))
        self.ready.update({name: self.now + operation["latency"] for name in writes})

        event, _, value = event.partition(" ")
        branches = self.machine["branches"]
        if event == "access":
            arrives = self.memory.access(int(value), kind == "store", address // 4)
            if kind == "load" and arrives > self.time:
                self.loaded[writes[0]] = arrives + operation["latency"]
        elif value:
            self.events["predictor.lookups"] += 1
            if self.predictor.is_wrong(address, event, int(value)):
                self.events["predictor.misses"] += 1
                self.freeze("mispredict", branches["penalty"])
        if library:
            self.call_library(library, address // 4, ranges)
        elif event in ("taken", "direct", "indirect", "return"):
            self.fetch_resumes = self.now + operation["latency"] + branches["slots"]
            if "call" in text.split():
                self.predictor.called(address)


def results(counted, events):
    found = Counter({name: counted[group][key] for name, group, key in events})
    return counted["instructions"], counted["cycles"], Counter(counted["stalls"]), found


bitcode, scratch, count = sys.argv[1:]
seen = Counter()
for seed in range(int(count)):
    machine = random_description(random.Random(seed), simple=seed % 3 == 0)
    Path(f"{scratch}.yaml").write_text(json.dumps(machine))
    command = ["rbc-sim", f"-mdes={scratch}.yaml", bitcode]
    command += [f"-rbc-level={(6, 4, 6, 0)[seed % 4]}", f"-stats-file={scratch}.json"]
    # A run without a trace takes the simulator's shortcuts.
    for flags in (["-verify", f"-trace={scratch}.trace"], []):
        subprocess.run([*command, *flags], check=True)
        counted = json.loads(Path(f"{scratch}.json").read_text())
        if flags:
            model = Processor(counted["description"])
            lines = Path(f"{scratch}.trace").read_text().splitlines()
            for line in lines:
                model.step(line)
        cycles = model.working_cycles + model.stalls.total()
        expected = (len(lines), cycles, model.stalls, model.events)
        found = results(counted, [(name, *name.split(".")) for name in model.events])
        if found != expected or len(lines) < 1000:
            sys.exit(f"machine {seed}:\n  model   {expected}\n  rbc-sim {found}")
    seen.update(model.stalls)
    seen.update(model.events)
if len(+seen) != len(seen) or len(seen) != 19:
    sys.exit(f"the machines leave a part untested: {seen}")
