"""Runs the corpus under rbc-sim, and makes up machines to test on."""

import json
import random
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import corpus, measure
from .cache import content_digest
from .measure import BenchError, Command
from .program import Program
from .toolchain import built

WIDTHS = (1, 2, 4, 8)
CPU_LIMIT = 900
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


def run_workload(program: Program, command: Command, runs: int | None) -> Run:
    """Runs the first `runs` of the test workload; `{}` stands for a statistics file."""
    total = Run()
    with corpus.workload_folder(program, "test") as folder:
        for index, arguments in enumerate(corpus.inputs(program, "test").runs[:runs]):
            with tempfile.TemporaryDirectory() as scratch:
                file = Path(scratch, "statistics")
                words = [str(word).replace("{}", str(file)) for word in command]
                result = measure.run(
                    [*words, *arguments],
                    cwd=folder,
                    stdout=folder / f"out{index}",
                    cpu_limit=CPU_LIMIT,
                )
                total.seconds += result.seconds
                total.peak_bytes = max(total.peak_bytes, result.peak_bytes)
                if "-stats-file={}" in command:
                    add_statistics(total, file)
        (folder / "in").unlink()
        total.output = content_digest(folder)
    return total


def add_statistics(total: Run, file: Path) -> None:
    counted = json.loads(file.read_text())
    total.cycles += counted["cycles"]
    outside = ("instruction_cache", "data_cache", "library")
    total.core_cycles += counted["cycles"] - sum(counted["stalls"][k] for k in outside)
    total.instructions += counted["instructions"]
    total.running += counted["host_seconds"]["running"]


class Simulator:
    """Simulates one program. Each level is optimised once, for all machines."""

    def __init__(self, program: Program, folder: Path, runs: int | None) -> None:
        self.program, self.folder, self.runs = program, folder, runs
        self.stock = corpus.cached_executable(program, "stock", ["-O2"])
        self.expected = run_workload(program, [self.stock], runs).output

    def optimised(self, level: int) -> Path:
        # The program takes its name from the file's.
        file = self.folder / str(level) / f"{self.program.name}.bc"
        if not file.exists():
            file.parent.mkdir(exist_ok=True)
            command: Command = [built("bin/rbc-sim"), f"-rbc-level={level}"]
            bitcode = corpus.linked_bitcode(self.program, profiled=True)
            measure.run([*command, f"-save-ir={file}", bitcode])
        return file

    def run(self, width: int, level: int, flags: Sequence[str] = ()) -> Run:
        """The output must be that of the native program."""
        machine = [f"-mdes=impact-{width}", f"-rbc-level={level}", *flags]
        name = " ".join([self.program.name, *machine])
        measure.progress(f"Simulating {name}")
        command: Command = [built("bin/rbc-sim"), *machine, "-stats-file={}"]
        command = [*command, "-passes=", self.optimised(level), "--"]
        result = run_workload(self.program, command, self.runs)
        if result.output != self.expected:
            raise BenchError(f"{name}: the output is not the native program's")
        return result


def random_description(draw: random.Random) -> dict[str, object]:
    """A machine with every field drawn at random."""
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

    def cache() -> dict[str, int]:
        return {
            "size": draw.choice([0, 256, 512, 4096]),
            "line": draw.choice([8, 16, 64]),
            "ways": draw.choice([1, 2, 4]),
            "penalty": draw.randint(1, 20),
        }

    modes = ("indexed", "scaled", "absolute")
    return {
        "version": 1,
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
            "predictor": draw.choice(["btb", "btb", "static", "perfect"]),
            "entries": draw.choice([4, 32, 1024]),
            "penalty": draw.randint(1, 5),
        },
        "caches": {"instruction": cache(), "data": cache()},
        "speculation": draw.choice(["none", "restricted", "general", "general"]),
        "predication": draw.choice(["none", "conditional-move"]),
        "library": {"default": draw.randint(0, 30), "qsort": 77},
    }
