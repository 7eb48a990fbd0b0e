"""Times the launcher, `rbc run`, `rbc status` and sweeps, for `bench/run survey`."""

import functools
import math
from dataclasses import dataclass
from pathlib import Path

from . import measure
from .generate import write_lines
from .measure import Command
from .survey_inputs import SHAPES
from .toolchain import built, llvm, plugin

# At the larger size: the functions of a program, and the points of a sweep.
FUNCTIONS = 4000
POINTS = 40
FUNCTIONS_PER_FILE = 40
# The functions of the program that is simulated.
SIMULATED = 20


@dataclass(frozen=True)
class Pair:
    own: Command
    peer_name: str
    peer: Command


@dataclass(frozen=True)
class Timing:
    peer_name: str
    own: float
    peer: float

    @property
    def ratio(self) -> str:
        return f"{self.own / self.peer:.2f}"


def _write_program(folder: Path, functions: int) -> list[str]:
    """Writes files that each call `functions / files` functions, and names them."""
    files = math.ceil(functions / FUNCTIONS_PER_FILE)
    part = list(SHAPES["many functions"].program(math.ceil(functions / files)))
    for index in range(files):
        names = ("main", "work", "table", "grid", "row", "scale", "rows")
        renames = [f"#define {name} {name}{index}" for name in names]
        write_lines(folder / f"part{index}.c", [*renames, *part])
    calls = " ".join(f"int main{i}(int, char **); main{i}(1, 0);" for i in range(files))
    write_lines(folder / "main.c", [f"int main(void) {{ {calls} }}"])
    return sorted(file.name for file in folder.glob("*.c"))


def _learning(folder: Path, functions: int) -> dict[str, Pair]:
    sources = _write_program(folder, functions)
    rbc = built("bin/rbc")
    clang: Command = [llvm("clang"), "-O2", "-w"]
    steps: list[Command] = [
        [rbc, "init"],
        [rbc, *clang, *sources, "-o", "learning"],
        [*clang, "-O0", "-fprofile-instr-generate=raw", *sources, "-o", "counting"],
        [rbc, "run", "--", "./learning"],
    ]
    for step in steps:
        measure.run(step, cwd=folder)
    profdata = measure.quote([llvm("llvm-profdata")])
    train = f"./counting && {profdata} merge raw -o merged"
    measure.run(["sh", "-c", train], cwd=folder)
    one_file = [*clang, "-c", "part0.c"]
    profiled = [*one_file, f"-fpass-plugin={plugin()}", "-fprofile-instr-use=merged"]
    return {
        "a compile by the launcher": Pair([rbc, *one_file], "with a profile", profiled),
        "rbc run": Pair(
            [rbc, "run", "--", "./learning"], "run and merge", ["sh", "-c", train]
        ),
        "rbc status": Pair(
            [rbc, "status"],
            "llvm-profdata show",
            [llvm("llvm-profdata"), "show", "--topn=10", "merged"],
        ),
    }


def _sweep(folder: Path, points: int) -> dict[str, Pair]:
    write_lines(folder / "sweep.c", SHAPES["many functions"].program(SIMULATED))
    simulate: Command = [built("bin/rbc-sim"), "-mdes=impact-4", "sweep.c"]
    field, values = "caches.data.penalty", range(10, 10 + points)
    singly = (measure.quote([*simulate, f"-mdes-set={field}={v}"]) for v in values)
    return {
        "a sweep": Pair(
            [*simulate, f"-sweep={field}={','.join(map(str, values))}"],
            "a run a point",
            ["sh", "-ec", "\n".join(singly)],
        )
    }


def _seconds(command: Command, folder: Path) -> float:
    return measure.run(command, cwd=folder).seconds


def _time(folder: Path, scale: float, repetitions: int) -> dict[str, Timing]:
    folder.mkdir()
    pairs = _learning(folder, math.ceil(FUNCTIONS * scale))
    pairs |= _sweep(folder, math.ceil(POINTS * scale))
    jobs = {
        (name, side): functools.partial(_seconds, command, folder)
        for name, pair in pairs.items()
        for side, command in enumerate((pair.own, pair.peer))
    }
    times = measure.fastest(jobs, repetitions)
    return {n: Timing(p.peer_name, times[n, 0], times[n, 1]) for n, p in pairs.items()}


def print_survey(scratch: Path, scale: float, repetitions: int) -> None:
    usual = _time(scratch / "usual", scale / 10, repetitions)
    large = _time(scratch / "large", scale, repetitions)
    rows = [
        [name, time.peer_name, f"{1000 * time.own:.0f}", time.ratio]
        + [f"{large[name].own / time.own:.1f}", large[name].ratio]
        for name, time in usual.items()
    ]
    header = ["Tool", "Peer", "Usual size", "Of peer", "Growth", "Of peer"]
    measure.print_table(header, rows, labels=2)
