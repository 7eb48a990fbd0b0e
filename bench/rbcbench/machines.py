"""Runs the corpus under rbc-sim, and makes up machines to test on."""

import argparse
import json
import random
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import corpus, measure
from .cache import cached, content_digest, digest
from .measure import BenchError, Command
from .program import Program, Workload
from .toolchain import ROOT, built, llvm

WIDTHS = (1, 2, 4, 8)
CPU_LIMIT = 900
KERNEL_REPEATS = 100
PREDICATED = "predication=full"
# Turns on each part of the timing model that the shipped machines leave off.
ALL_PARTS = """
    caches.data.size=49152 caches.data.write-back=4 caches.data.outstanding-misses=4
    caches.data.prefetch=stride caches.level2.size=1048576 caches.level2.write-back=20
    branches.predictor=tournament branches.return-stack=16
""".split()
CLASSES = (
    "alu multiply divide float-add float-multiply float-divide load store branch "
    "complex"
).split()


@dataclass
class Run:
    """Sums over the runs of a workload."""

    seconds: float = 0
    peak_bytes: int = 0
    cycles: int = 0
    # Without cache misses and library calls, which no issue width shortens.
    core_cycles: int = 0
    instructions: int = 0
    # The part of `seconds` after start-up.
    running: float = 0
    output: str = ""
    # The last run's standard error.
    messages: str = ""


def run_workload(
    program: Program, command: Command, runs: int | None, short: bool = False
) -> Run:
    """Runs the first `runs` of a workload; `{}` stands for a statistics file."""
    total = Run()
    workload: Workload = "short" if short else "test"
    with corpus.workload_folder(program, workload) as folder:
        for index, arguments in enumerate(corpus.inputs(program, workload).runs[:runs]):
            with tempfile.TemporaryDirectory() as scratch:
                file = Path(scratch, "statistics")
                words = [str(word).replace("{}", str(file)) for word in command]
                result = measure.run(
                    [*words, *arguments],
                    cwd=folder,
                    stdout=folder / f"out{index}",
                    cpu_limit=CPU_LIMIT,
                    statuses=program.statuses,
                )
                total.seconds += result.seconds
                total.peak_bytes = max(total.peak_bytes, result.peak_bytes)
                total.messages = result.stderr
                if "-stats-file={}" in command:
                    add_statistics(total, file)
        written = sorted(file for file in folder.iterdir() if file.name != "in")
        total.output = digest([(file.name, content_digest(file)) for file in written])
    return total


def add_statistics(total: Run, file: Path) -> None:
    counted = json.loads(file.read_text())
    total.cycles += counted["cycles"]
    outside = ("instruction_cache", "data_cache", "write_back", "library")
    total.core_cycles += counted["cycles"] - sum(counted["stalls"][k] for k in outside)
    total.instructions += counted["instructions"]
    total.running += counted["host_seconds"]["running"]


def add_field_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="change a field of the machine",
    )


def add_workload_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--runs", type=measure.positive, metavar="N", help="only a workload's first N")
    add("--short", action="store_true", help="take the short inputs")
    corpus.add_program_arguments(parser)


def field_flags(fields: Iterable[str]) -> list[str]:
    """rbc-sim's flags for overrides such as `predication=full`."""
    return [f"-mdes-set={field}" for field in fields]


class Simulator:
    """Simulates one program. Each level is optimised once, for all widths."""

    def __init__(self, program: Program, runs: int | None, short: bool = False) -> None:
        self.program, self.runs, self.short = program, runs, short
        self.stock = corpus.cached_executable(program, "stock", ["-O2"])
        self.expected = run_workload(program, [self.stock], runs, short).output

    def optimised(self, level: int, flags: Sequence[str]) -> Path:
        # At a fixed level, no other field of a machine changes the IR.
        options = [f"-rbc-level={level}", *(f for f in flags if f.endswith(PREDICATED))]
        tool = built("bin/rbc-sim")
        bitcode = corpus.linked_bitcode(self.program, profiled=True)
        # The program takes its name from the file's.
        name = f"{self.program.name}.bc"
        folder = cached(
            f"{self.program.name}-machine",
            (bitcode, options, content_digest(tool)),
            lambda to: measure.run([tool, *options, f"-save-ir={to / name}", bitcode]),
        )
        return folder / name

    def run(self, width: int, level: int, flags: Sequence[str] = ()) -> Run:
        options = [f"-rbc-level={level}", *flags, "-passes="]
        return self.simulate(width, options, self.optimised(level, flags))

    def run_within(self, width: int, budget: str, policy: str) -> Run:
        options = [f"-rbc-budget={budget}", f"-rbc-policy={policy}"]
        bitcode = corpus.linked_bitcode(self.program, profiled=True)
        return self.simulate(width, options, bitcode)

    def simulate(self, width: int, options: Sequence[str], bitcode: Path) -> Run:
        """The output must be that of the native program."""
        machine = [f"-mdes=impact-{width}", *options]
        name = " ".join([self.program.name, *machine])
        measure.progress(f"Simulating {name}")
        command: Command = [built("bin/rbc-sim"), *machine, "-stats-file={}"]
        command = [*command, bitcode, "--"]
        result = run_workload(self.program, command, self.runs, self.short)
        if result.output != self.expected:
            raise BenchError(f"{name}: the output is not the native program's")
        return result


class Kernels:
    """One of the files in bench/kernels/machine, trained on other data."""

    def __init__(self, name: str, folder: Path) -> None:
        self.name, self.native = name, folder / name
        self.bitcode, self.statistics = folder / f"{name}.bc", folder / "statistics"
        raw, profile = folder / "profraw", folder / "profdata"
        source = ROOT / "bench/kernels/machine" / f"{name}.c"
        clang: Command = [llvm("clang"), "-O2", source]
        measure.run([*clang, f"-fprofile-instr-generate={raw}", "-o", self.native])
        measure.run([self.native, "1", str(KERNEL_REPEATS)])
        measure.run([llvm("llvm-profdata"), "merge", raw, "-o", profile])
        flags = ["-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
        flags.append(f"-fprofile-instr-use={profile}")
        measure.run([*clang, *flags, "-o", self.bitcode])

    def run(
        self,
        width: int,
        flags: Sequence[str],
        repeats: int = KERNEL_REPEATS,
        level: int = 6,
    ) -> tuple[measure.Result, dict[str, int]]:
        """Also gives each kernel's cycles. The output must be right."""
        arguments = ["2", str(repeats)]
        command: Command = [built("bin/rbc-sim"), f"-mdes=impact-{width}", *flags]
        command = [*command, f"-rbc-level={level}", f"-stats-file={self.statistics}"]
        result = measure.run([*command, self.bitcode, "--", *arguments])
        if result.stdout != measure.run([self.native, *arguments]).stdout:
            raise BenchError(f"{measure.quote(command)}: {self.name} prints otherwise")
        return result, {
            row["function"].removeprefix("kernel_"): row["cycles"]
            for row in json.loads(self.statistics.read_text())["functions"]
            if row["function"].startswith("kernel_")
        }


def random_description(draw: random.Random, simple: bool = False) -> dict[str, object]:
    """A random machine. A simple one has one level of blocking caches and a BTB."""
    units = {name: draw.randint(1, 3) for name in ("alu", "memory", "float", "branch")}

    def alternative() -> dict[str, list[int]]:
        names = draw.sample(list(units), draw.choice([1, 1, 2]))
        return {name: draw.choice([[0], [0], [0], [0, 1], [1, 3]]) for name in names}

    def operation() -> dict[str, object]:
        return {
            "latency": draw.choice([1, 1, 2, 3, 7]),
            "reads": [draw.choice([0, 0, 0, 1, 2]) for _ in range(3)],
            "reserves": [alternative() for _ in range(draw.randint(1, 2))],
        }

    def cache(*sizes: int) -> dict[str, object]:
        line, ways = draw.choice([8, 16, 64]), draw.choice([1, 2, 3, 4])
        return {
            "size": draw.choice([0, *sizes]) // (line * ways) * line * ways,
            "line": line,
            "ways": ways,
            "penalty": draw.randint(1, 20),
        }

    caches = {name: cache(256, 512, 768, 4096) for name in ("instruction", "data")}
    predictors = ["btb", "btb", "btb", "perfect"]
    if not simple:
        predictors = ["btb", "static", "perfect", *["gshare", "tournament"] * 2]
        caches["level2"] = cache(1024, 1536, 8192) | {"write-back": draw.randint(0, 9)}
        caches["data"] |= {
            "write-back": draw.choice([0, 3]),
            "outstanding-misses": draw.choice([0, 1, 2, 8]),
            "prefetch": draw.choice(["none", "next-line", "stride"]),
            "prefetch-distance": draw.choice([1, 1, 3]),
        }

    modes = ("indexed", "scaled", "absolute")
    return {
        "version": 2,
        "issue-width": draw.choice([1, 2, 3, 8]),
        "units": units,
        "operations": {name: operation() for name in CLASSES},
        "registers": {file: draw.choice([16, 21, 64]) for file in ("integer", "float")},
        "addressing": {mode: draw.random() < 0.6 for mode in modes},
        "immediate-bits": {
            kind: draw.choice([4, 16, 64]) for kind in ("operand", "offset")
        },
        "branches": {
            "slots": draw.randint(0, 2),
            "predictor": draw.choice(predictors),
            "history": draw.choice([0, 3, 8]),
            "return-stack": draw.choice([0, 0, 1, 3, 16]),
            "entries": draw.choice([4, 32, 1024]),
            "penalty": draw.choice([1, 2, 5, 40]),
        },
        "caches": caches,
        "speculation": draw.choice(["none", "restricted", "general", "sentinel"]),
        "predication": draw.choice(["none", "conditional-move", "full", "full"]),
        "pipelining": draw.choice(["none", "modulo", "always", "always"]),
        "library-bytes-per-cycle": draw.choice([1, 3, 8, 32]),
        "library": {"default": draw.randint(0, 30), "qsort": 77},
    }
