"""Times every pass, report and request through each interface, beside its peer.

A peer is the LLVM pass or the plain command that comes nearest to doing the same job.
The first table is for a held-out program. The second is for generated code at two
sizes ten times apart, through each row's first interface. The third does the same for
the launcher, its commands and a sweep. Times are in milliseconds.
opt and Python time just the work, by the wall clock; for rbc-opt and clang it is the
whole command's CPU time.
"""

import argparse
import functools
import json
import math
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import corpus, measure, package, survey_inputs, survey_tools
from ..measure import BenchError, Command
from ..survey_inputs import SHAPES, SurveyInput
from ..toolchain import ROOT, built, llvm, plugin

TABLES = ("program", "growth", "tools")
INTERFACES = ("opt", "rbc-opt", "Python", "clang")
# opt and this script leave their own timing here, as a trace in Chrome's format.
TRACE = "trace.json"
SCRIPT = f"""import json, rbc, sys, time
with rbc.Server(sys.argv[1]) as server:
    start = time.perf_counter()
    exec(sys.argv[2])
    microseconds = 1e6 * (time.perf_counter() - start)
event = dict(ts=0, dur=microseconds, args=dict(detail=sys.argv[2]))
json.dump(dict(traceEvents=[event]), open("{TRACE}", "w"))"""
TRACE_GRAIN_MICROSECONDS = 100
# A job is repeated only until it has run for this long in all.
ENOUGH_SECONDS = 0.15
# How many times the CPU limit the other interfaces get, since they compile too.
COMPILE_LIMIT_FACTOR = 10
# The share of a shape's full size that jobs get if they optimise or export it all.
REDUCED_SIZE = 0.05
COUNTERS = {"rbc": "rbc-instrument<edges>", "llvm": "pgo-instr-gen,instrprof"}


@dataclass(frozen=True)
class Job:
    name: str
    file: str  # one of the files of a SurveyInput
    arguments: Mapping[str, str]  # for each interface; for Python, a statement
    peer: str = ""
    peer_arguments: tuple[str, str] = ("", "")
    size: float = 1  # 0 leaves it out of the second table


def a_pass(name: str, file: str, peer: str = "", size: float = 1) -> Job:
    flag = shlex.quote(f"-passes={name}")
    arguments = {"opt": flag, "rbc-opt": flag, "Python": f"server.run({name!r})"}
    label, peer_label = name.partition("<file")[0], peer.partition(" ")[0]
    return Job(label, file, arguments, peer_label, ("opt", f"-passes={peer}"), size)


def compile_with(name: str, option: str, peer: str, size: float = REDUCED_SIZE) -> Job:
    """A whole compile, beside stock clang's or beside rbc's without the option."""
    flag = option and f"-rbc-{option}"
    arguments = {"clang": f"{{load}} {flag and '-mllvm'} {flag}"}
    if not option.startswith("only="):
        arguments["rbc-opt"] = f"-filetype=obj {flag}"
    baseline = "{load}" if peer == "rbc" else ""
    return Job(name, "source.bc", arguments, peer, ("clang", baseline), size)


def request(name: str, statement: str, peer: str = "", beside: str = "") -> Job:
    arguments = {"Python": statement}
    return Job(name, "source.bc", arguments, peer, ("Python", beside), REDUCED_SIZE)


def pausing(point: str, read: str = "pass") -> Job:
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
JOBS = [
    a_pass("no-op-module", "ssa.bc", size=0),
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
    a_pass("print<rbc-schedule>", "ssa.bc", size=REDUCED_SIZE),
    a_pass("rbc", "source.bc", "default<O2>", REDUCED_SIZE),
    compile_with("compile", "", "stock"),
    *(compile_with(f"only={name}", f"only={name}", "stock", 0) for name in TRANSFORMS),
    compile_with("compile with counters", "learn=@unit", "rbc"),
    compile_with("write-plan", "write-plan=out.json", "rbc"),
    compile_with("plan", "plan={plan}", "rbc"),
    compile_with("report, HTML", "report=out.html", "rbc"),
    compile_with("report, JSON", "report=out.json", "rbc", 0),
    compile_with("report, dot", "report=out.dot", "rbc", 0),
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
        if self.stopped and other.stopped:
            return "-"
        bound = ">" * self.stopped + "<" * other.stopped
        return f"{bound}{self.seconds / other.seconds:.{digits}f}"


def start(interface: str, file: Path) -> Command:
    tracing = f"-time-trace-file={TRACE} -time-trace-granularity="
    tracing += f"{TRACE_GRAIN_MICROSECONDS} -time-trace -disable-verify -disable-output"
    commands: dict[str, Command] = {
        "opt": [llvm("opt"), f"-load-pass-plugin={plugin()}", *tracing.split(), file],
        "rbc-opt": [built("bin/rbc-opt"), "-o", os.devnull, file],
        "Python": [sys.executable, "-c", SCRIPT, file],
        "clang": [llvm("clang"), "-O2", "-c", "-o", os.devnull, file],
    }
    return commands[interface]


def traced_seconds(trace: Path) -> float:
    """From the first pass's start to the last one's end. Only passes have details."""
    spans = [
        (event["ts"], event["ts"] + event["dur"])
        for event in json.loads(trace.read_text())["traceEvents"]
        if "detail" in event.get("args", {})
    ] or [(0, TRACE_GRAIN_MICROSECONDS)]
    return float(max(end for _, end in spans) - min(spans)[0]) / 1e6


@dataclass(frozen=True)
class Timer:
    modules: SurveyInput
    scratch: Path
    repetitions: int
    cpu_limit: int

    @functools.cache
    def value(self, name: str) -> str:
        """What `{name}` stands for in a job's arguments."""
        if name == "load":
            return f"-fpass-plugin={plugin()}"
        if name in COUNTERS:
            return str(self.modules.profile(COUNTERS[name]))
        plan = self.scratch / f"{self.modules.folder.name}.json"
        command = start("rbc-opt", self.modules.folder / "source.bc")
        measure.run([*command, f"-rbc-write-plan={plan}"])
        return str(plan)

    def once(self, command: Command, limit: int) -> tuple[Cost, float]:
        """The cost of the work, and the CPU time of the whole command."""
        trace = self.scratch / TRACE
        trace.unlink(missing_ok=True)
        # Captured output would raise our peak memory, which children inherit.
        silent: Command = ["sh", "-c", 'exec "$@" >/dev/null 2>&1', "-", *command]
        done = measure.run(silent, cwd=self.scratch, cpu_limit=limit, check=False)
        stopped = done.status != 0
        if stopped and done.seconds < 0.9 * limit:
            raise BenchError(f"status {done.status} from {measure.quote(command)}")
        is_traced = trace.exists() and not stopped
        seconds = traced_seconds(trace) if is_traced else done.seconds
        return Cost(seconds, done.peak_bytes / 1e6, stopped), done.seconds

    def cost(self, file: str, interface: str, arguments: str) -> Cost:
        words = [arguments] if interface == "Python" else shlex.split(arguments)
        command = [*start(interface, self.modules.folder / file)]
        command += [re.sub(r"{(\w+)}", lambda m: self.value(m[1]), w) for w in words]
        limit = self.cpu_limit * (1 if interface == "opt" else COMPILE_LIMIT_FACTOR)
        first, seconds = self.once(command, limit)
        more = min(self.repetitions - 1, int(ENOUGH_SECONDS / seconds))
        costs = [first, *(self.once(command, limit)[0] for _ in range(more))]
        return min(costs, key=lambda cost: cost.seconds)

    def own(self, job: Job) -> Cost:
        return self.cost(job.file, *next(iter(job.arguments.items())))

    def cells(self, job: Job) -> tuple[Cost, list[str]]:
        """The cost, with its memory and ratio. The peer runs straight afterwards."""
        own = self.own(job)
        peer = self.cost(job.file, *job.peer_arguments) if job.peer else None
        return own, [f"{own.megabytes:.0f}", own.over(peer, 2) if peer else ""]


def interface_row(job: Job, timer: Timer) -> list[str]:
    own, cells = timer.cells(job)
    first, *others = job.arguments
    costs = {name: timer.cost(job.file, name, job.arguments[name]) for name in others}
    times = [str((costs | {first: own}).get(name, "")) for name in INTERFACES]
    return [job.name, job.peer, *times, *cells]


def growth_cells(job: Job, usual: Timer, large: Timer) -> list[str]:
    before = usual.own(job)
    own, cells = large.cells(job)
    return [str(own), own.over(before, 1), *cells]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--program", choices=corpus.PROGRAMS, default="mawk")
    add("--only", nargs="+", default=[""], metavar="TEXT", help="in a row's name")
    add("--table", nargs="+", choices=TABLES, default=TABLES)
    add("--scale", type=float, default=1, help="multiplies the generated sizes")
    add("--cpu-limit", type=measure.positive, default=3, metavar="S", help="in opt")
    measure.add_repetitions_argument(parser, default=3)


def survey(args: argparse.Namespace, scratch: Path) -> None:
    def timer(modules: SurveyInput) -> Timer:
        return Timer(modules, scratch, args.repetitions, args.cpu_limit)

    @functools.cache
    def generated(shape: str, share: float) -> Timer:
        size = math.ceil(SHAPES[shape].full_size * share * args.scale)
        return timer(survey_inputs.generated(SHAPES[shape], size))

    def growth_row(job: Job) -> list[str]:
        pairs = [(generated(n, job.size / 10), generated(n, job.size)) for n in SHAPES]
        cells = (cell for pair in pairs for cell in growth_cells(job, *pair))
        return [job.name, *cells]

    jobs = [job for job in JOBS if any(text in job.name for text in args.only)]
    if "program" in args.table:
        program = timer(survey_inputs.of_program(corpus.PROGRAMS[args.program]))
        header = [args.program, "Peer", *INTERFACES, "MB", "Of peer"]
        rows = [interface_row(job, program) for job in jobs]
        measure.print_table(header, rows, labels=2)
    if "growth" in args.table:
        header = ["Generated"]
        for shape in SHAPES:
            header += [shape.capitalize(), "Growth", "MB", "Of peer"]
        measure.print_table(header, [growth_row(job) for job in jobs if job.size])
    if "tools" in args.table:
        survey_tools.print_survey(scratch, args.scale, args.repetitions)


def run(args: argparse.Namespace) -> int:
    package.use_build()
    os.environ["PYTHONPATH"] = str(ROOT / "python")
    with tempfile.TemporaryDirectory(prefix="rbc-survey-") as scratch:
        survey(args, Path(scratch))
    return 0
