"""Times every pass, report and request through each interface, beside its peer.

The first table is for a held-out program. The second is for generated code at two
sizes ten times apart, through each row's first interface. A time is CPU time, less
that of the same interface when it only reads the input.
"""

import argparse
import functools
import math
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import corpus, measure, package, specimens
from ..measure import BenchError, Command
from ..specimens import SHAPES, Specimen
from ..toolchain import ROOT, built, llvm, plugin

# How each interface is told to do nothing.
IDLE = {
    "opt": "-passes=no-op-module",
    "rbc-opt": "-passes=no-op-module",
    "Python": "pass",
    "clang": "-Xclang -disable-llvm-passes -emit-llvm",
}
SCRIPT = "import rbc, sys\nwith rbc.Server(sys.argv[1]) as server: exec(sys.argv[2])"
# Differences below this are noise.
LEAST_SECONDS = 0.002
# A job that has had this long is not repeated.
ENOUGH_SECONDS = 0.4
# Of a shape's full size, for jobs that optimise or export everything.
HEAVY = 0.05
COUNTERS = {"rbc": "rbc-instrument<edges>", "llvm": "pgo-instr-gen,instrprof"}


@dataclass(frozen=True)
class Subject:
    name: str
    file: str  # of a specimen
    ways: Mapping[str, str]  # the arguments for each interface, or Python's statement
    peer: str = ""
    peer_way: tuple[str, str] = ("", "")
    size: float = 1  # 0 leaves it out of the second table


def a_pass(name: str, file: str, peer: str = "", size: float = 1) -> Subject:
    flag = shlex.quote(f"-passes={name}")
    ways = {"opt": flag, "rbc-opt": flag, "Python": f"server.run({name!r})"}
    label, peer_label = name.partition("<file")[0], peer.partition(" ")[0]
    return Subject(label, file, ways, peer_label, ("opt", f"-passes={peer}"), size)


def compile_with(name: str, option: str, peer: str, size: float = HEAVY) -> Subject:
    """A whole compile, beside stock clang's or beside rbc's without the option."""
    flag = option and f"-rbc-{option}"
    ways = {"clang": f"{{load}} {flag and '-mllvm'} {flag}"}
    if size:
        ways["rbc-opt"] = f"-filetype=obj {flag}"
    baseline = "{load}" if peer == "rbc" else ""
    return Subject(name, "source.bc", ways, peer, ("clang", baseline), size)


def request(name: str, statement: str, peer: str = "", beside: str = "") -> Subject:
    ways = {"Python": statement}
    return Subject(name, "source.bc", ways, peer, ("Python", beside), HEAVY)


def pausing(point: str, read: str = "pass") -> Subject:
    loop = f"for at in server.pauses('default<O2>', '{point}'): {read}"
    straight = "server.run('default<O2>')"
    return request(f"pause at each {point}", loop, "no pause", straight)


TRANSFORMS = {
    "fplicm": "loop-mssa(licm)",
    "scev-lite-exit-values": "indvars",
    "scev-lite-fold": "constraint-elimination",
    "scev-lite-interchange": "loop-interchange",
    "scev-lite-parallel": "print<access-info>",
}
SUBJECTS = [
    a_pass("print<scev-lite>", "ssa.bc", "print<scalar-evolution>"),
    a_pass("print<scev-lite-deps>", "ssa.bc", "print<da>"),
    a_pass("print<scev-lite-prolog>", "ssa.bc", "print"),
    *(a_pass(name, "ssa.bc", peer) for name, peer in TRANSFORMS.items()),
    a_pass("rbc-static-profile", "bare-ssa.bc", "require<branch-prob>"),
    a_pass("print<rbc-freq>", "bare-ssa.bc", "print<block-freq>"),
    a_pass("print<rbc-branches>", "bare-ssa.bc", "print<branch-prob>"),
    a_pass("print<rbc-freq-dot>", "bare-ssa.bc", "dot-cfg-only"),
    a_pass("print<rbc-counts>", "ssa.bc", "print<block-freq>"),
    a_pass("rbc-instrument<edges>", "bare-ssa.bc", COUNTERS["llvm"]),
    a_pass("rbc-instrument<blocks>", "bare-ssa.bc", COUNTERS["llvm"]),
    a_pass(
        "rbc-profile-use<file={rbc}>",
        "bare-ssa.bc",
        "pgo-instr-use -pgo-test-profile-file={llvm}",
    ),
    a_pass("print<rbc-regions>", "ssa.bc", "print<regions>"),
    a_pass("rbc-tail-duplicate", "ssa.bc"),
    a_pass("rbc-superblock", "ssa.bc"),
    a_pass("print<rbc-schedule>", "ssa.bc", size=HEAVY),
    a_pass("rbc", "source.bc", "default<O2>", HEAVY),
    compile_with("compile", "", "stock"),
    *(compile_with(f"only={name}", f"only={name}", "stock", 0) for name in TRANSFORMS),
    compile_with("write-plan", "write-plan=out.json", "rbc"),
    compile_with("plan", "plan={plan}", "rbc"),
    *(
        compile_with(f"report, {kind}", f"report=out.{kind}", "rbc")
        for kind in ("json", "html", "dot")
    ),
    request("get /", "server.get('/')"),
    request("export XML", "server.export('/', 'xml')"),
    request("walk", "server.walk('/functions')"),
    request("snapshot, restore", "server.restore(server.snapshot())"),
    pausing("call"),
    pausing("loop", "server.get(at.where + '/count')"),
    pausing("pass"),
]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    stopped: bool

    def __str__(self) -> str:
        return f"{'>' * self.stopped}{1000 * self.seconds:.0f}"

    def over(self, other: "Cost", digits: int) -> str:
        if self.stopped and other.stopped or other.seconds <= LEAST_SECONDS:
            return "-"
        bound = ">" * self.stopped + "<" * other.stopped
        return f"{bound}{self.seconds / other.seconds:.{digits}f}"


def start(interface: str, file: Path) -> Command:
    if interface == "Python":
        return [sys.executable, "-c", SCRIPT, file]
    commands: dict[str, Command] = {
        "opt": [llvm("opt"), f"-load-pass-plugin={plugin()}", "-disable-verify", file],
        "rbc-opt": [built("bin/rbc-opt"), file],
        "clang": [llvm("clang"), "-O2", "-c", file],
    }
    return [*commands[interface], "-o", os.devnull]


@dataclass(frozen=True)
class Bench:
    specimen: Specimen
    scratch: Path
    repetitions: int
    cpu_limit: int

    @functools.cache
    def value(self, name: str) -> str:
        """What `{name}` stands for in a subject's arguments."""
        if name == "load":
            return f"-fpass-plugin={plugin()}"
        if name in COUNTERS:
            return str(self.specimen.profile(COUNTERS[name]))
        plan = self.scratch / f"{self.specimen.folder.name}.json"
        command = start("rbc-opt", self.specimen.folder / "source.bc")
        measure.run([*command, f"-rbc-write-plan={plan}"])
        return str(plan)

    @functools.cache
    def gross(self, interface: str, file: str, arguments: str) -> Cost:
        words = [arguments] if interface == "Python" else shlex.split(arguments)
        command = [*start(interface, self.specimen.folder / file)]
        command += [re.sub(r"{(\w+)}", lambda m: self.value(m[1]), w) for w in words]
        # What is printed would swell this process, and so its children's peaks.
        silent: Command = ["sh", "-c", 'exec "$@" >/dev/null 2>&1', "-", *command]
        runs: list[measure.Result] = []
        enough = math.inf if arguments == IDLE[interface] else ENOUGH_SECONDS
        while len(runs) < self.repetitions and sum(r.seconds for r in runs) < enough:
            runs.append(
                measure.run(
                    silent, cwd=self.scratch, cpu_limit=self.cpu_limit, check=False
                )
            )
        best = min(runs, key=lambda run: run.seconds)
        if best.status and best.seconds < 0.9 * self.cpu_limit:
            raise BenchError(f"status {best.status} from {measure.quote(command)}")
        return Cost(best.seconds, best.peak_bytes / 1e6, best.status != 0)

    def cost(self, file: str, interface: str, arguments: str) -> Cost:
        idle = self.gross(interface, file, IDLE[interface])
        work = self.gross(interface, file, arguments)
        seconds = max(work.seconds - idle.seconds, LEAST_SECONDS)
        return Cost(seconds, max(work.megabytes - idle.megabytes, 0), work.stopped)

    def own(self, subject: Subject) -> Cost:
        return self.cost(subject.file, *next(iter(subject.ways.items())))

    def of_peer(self, subject: Subject) -> str:
        if not subject.peer:
            return ""
        return self.own(subject).over(self.cost(subject.file, *subject.peer_way), 2)


def interface_row(subject: Subject, bench: Bench) -> list[str]:
    times = {i: str(bench.cost(subject.file, i, a)) for i, a in subject.ways.items()}
    cells = [times.get(interface, "") for interface in IDLE]
    memory = f"{bench.own(subject).megabytes:.0f}"
    return [subject.name, subject.peer, *cells, memory, bench.of_peer(subject)]


def growth_cells(subject: Subject, usual: Bench, large: Bench) -> list[str]:
    cost = large.own(subject)
    growth = cost.over(usual.own(subject), 1)
    return [str(cost), growth, f"{cost.megabytes:.0f}", large.of_peer(subject)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--program", choices=corpus.PROGRAMS, default="mawk")
    add("--only", nargs="+", default=[""], metavar="TEXT", help="in a row's name")
    add("--table", choices=["program", "growth"], help="default: both")
    add("--scale", type=float, default=1, help="multiplies the generated sizes")
    add("--cpu-limit", type=measure.positive, default=3, metavar="SECONDS")
    measure.add_repetitions_argument(parser, default=3)


def survey(args: argparse.Namespace, scratch: Path) -> None:
    def bench(specimen: Specimen) -> Bench:
        return Bench(specimen, scratch, args.repetitions, args.cpu_limit)

    @functools.cache
    def generated(shape: str, share: float) -> Bench:
        size = math.ceil(SHAPES[shape].full_size * share * args.scale)
        return bench(specimens.generated(SHAPES[shape], size))

    def growth_row(s: Subject) -> list[str]:
        pairs = [(generated(n, s.size / 10), generated(n, s.size)) for n in SHAPES]
        return [s.name, *(cell for pair in pairs for cell in growth_cells(s, *pair))]

    subjects = [s for s in SUBJECTS if any(text in s.name for text in args.only)]
    if args.table != "growth":
        program = bench(specimens.of_program(corpus.PROGRAMS[args.program]))
        header = [args.program, "Peer", *(f"{i}, ms" for i in IDLE), "MB", "Of peer"]
        rows = [interface_row(subject, program) for subject in subjects]
        measure.print_table(header, rows, labels=2)
    if args.table != "program":
        header = ["Generated"]
        for shape in SHAPES:
            header += [f"{shape.capitalize()}, ms", "Growth", "MB", "Of peer"]
        measure.print_table(header, [growth_row(s) for s in subjects if s.size])


def run(args: argparse.Namespace) -> int:
    package.use_build()
    os.environ["PYTHONPATH"] = str(ROOT / "python")
    with tempfile.TemporaryDirectory(prefix="rbc-survey-") as scratch:
        survey(args, Path(scratch))
    return 0
