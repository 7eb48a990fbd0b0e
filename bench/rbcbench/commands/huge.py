"""Compile time of huge generated functions, at two sizes ten times apart.

rbc must be no slower than stock, and five times faster where stock's time grows
faster than the size. Each program that is compiled is also run and checked.
"""

import argparse
import shlex
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import corpus, measure
from ..generate import write_lines
from ..measure import BenchError, Command, Result
from ..shapes import SHAPES, Shape
from ..toolchain import Rbc, llvm

# Time is superlinear if ten times the size multiplies it by more than this.
SUPERLINEAR_GROWTH = 20
SUPERLINEAR_SPEEDUP = 5
PROFILES = ("frontend", "none")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    add("--profiles", nargs="+", choices=PROFILES, default=PROFILES)
    add("--scale", type=float, default=1, help="multiplies the sizes (default: 1)")
    add(
        "--cpu-limit",
        type=measure.positive,
        default=60,
        metavar="SECONDS",
        help="for each compile with stock or rbc (default: 60)",
    )
    add("--rbc", default="", metavar="OPTIONS", help="such as budget=2s")
    Rbc.add_arguments(parser)


@dataclass(frozen=True)
class GeneratedProgram:
    """A generated program in a folder of its own, with its output and profile."""

    folder: Path
    output: str
    O0_seconds: float

    @staticmethod
    def make(shape: Shape, size: int, folder: Path) -> "GeneratedProgram":
        folder.mkdir()
        write_lines(folder / "huge.c", shape.program(size))
        plain = measure.run([llvm("clang"), "-O0", "-w", "-c", "huge.c"], cwd=folder)
        output = link_and_run(folder, corpus.INSTRUMENT_FLAG["frontend"], "huge.c")
        merge: Command = [llvm("llvm-profdata"), "merge", "huge.profraw"]
        measure.run([*merge, "-o", "huge.profdata"], cwd=folder)
        return GeneratedProgram(folder, output, plain.seconds)

    def compile(self, clang: Command, profile: str, cpu_limit: int) -> Result:
        command = [*clang, "-w", "-fno-crash-diagnostics", "-c", "huge.c"]
        if profile != "none":
            command.append(f"{corpus.USE_FLAG[profile]}=huge.profdata")
        result = measure.run(command, cwd=self.folder, cpu_limit=cpu_limit, check=False)
        if result.timed_out:
            return result
        if result.status or link_and_run(self.folder, "huge.o") != self.output:
            problem = result.stderr[:2000] if result.status else "wrong output"
            raise BenchError(f"{self.folder.name}: {measure.quote(command)}: {problem}")
        return result


def link_and_run(folder: Path, *arguments: str) -> str:
    measure.run([llvm("clang"), "-w", "-fuse-ld=lld", *arguments], cwd=folder)
    env = {"LLVM_PROFILE_FILE": "huge.profraw"}
    return measure.run(["./a.out"], cwd=folder, env=env, cpu_limit=60).stdout


def time_cells(small: Result, large: Result) -> list[str]:
    return [
        f"{'>' * small.timed_out}{small.seconds:.2f}",
        f"{'>' * large.timed_out}{large.seconds:.2f}",
        f"{'>' * large.timed_out}{large.seconds / small.seconds:.1f}x",
        f"{large.peak_bytes / 1e6:.0f}",
    ]


def verdict_cells(stock_small: Result, stock: Result, rbc: Result) -> list[str]:
    if rbc.timed_out:
        return ["-", "unknown" if stock.timed_out else "MISSED"]
    superlinear = stock.seconds > stock_small.seconds * SUPERLINEAR_GROWTH
    needed = SUPERLINEAR_SPEEDUP if superlinear or stock.timed_out else 1
    speedup = stock.seconds / rbc.seconds
    # When stock was stopped, the speed-up is only a lower bound.
    miss = "unknown" if stock.timed_out else "MISSED"
    return [
        f"{'>' * stock.timed_out}{speedup:.1f}x",
        f"{needed}x {'met' if speedup >= needed else miss}",
    ]


def shape_rows(name: str, scratch: Path, args: argparse.Namespace) -> list[list[str]]:
    small = max(1, round(SHAPES[name].full_size * args.scale / 10))
    programs = [
        GeneratedProgram.make(SHAPES[name], size, scratch / f"{name}-{size}")
        for size in (small, small * 10)
    ]
    clangs: list[Command] = [
        [llvm("clang"), "-O2"],
        Rbc.from_arguments(args).clang(*shlex.split(args.rbc)),
    ]
    rows = []
    for profile in args.profiles:
        measure.progress(f"Compiling {name}, profile: {profile}")
        stock, rbc = (
            [program.compile(clang, profile, args.cpu_limit) for program in programs]
            for clang in clangs
        )
        rows.append(
            [name, profile, str(small * 10), f"{programs[1].O0_seconds:.2f}"]
            + time_cells(*stock)
            + time_cells(*rbc)
            + verdict_cells(stock[0], stock[1], rbc[1])
        )
    return rows


def run(args: argparse.Namespace) -> int:
    rows = []
    for name in args.shapes:
        with tempfile.TemporaryDirectory(prefix="rbc-huge-") as scratch:
            rows += shape_rows(name, Path(scratch), args)
    header = ["shape", "profile", "size", "O0 s"]
    for build in ("stock", "rbc"):
        header += [f"{build} 1/10 s", f"{build} s", "growth", "MB"]
    measure.print_table([*header, "faster", "target"], rows, labels=2)
    return 0
