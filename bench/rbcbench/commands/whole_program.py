"""One budget over many modules: how closely it is met, and how rbc-opt scales.

There are three parts. `rbc-opt` compiles all of a program's bitcode in one command.
`clang` makes a plan from an earlier build's summaries and then builds with that plan;
making the plan counts as build time. `scaling` compiles copies of the modules.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from .. import corpus, measure, toolchain
from ..corpus import Program

TOLERANCE, MAX_OVERRUN = 0.05, 0.15
MINIMUM, FULL = "budget=0%", "budget=100%"

# Builds the program with one of rbc's options, and gives the CPU seconds.
Builder = Callable[[str], float]


def rbc_opt(*arguments: str | Path) -> measure.Result:
    return measure.run([toolchain.built("bin/rbc-opt"), *arguments])


def with_rbc_opt(program: Program, folder: Path) -> Builder:
    files = corpus.bitcode(program, profiled=True)
    return lambda option: rbc_opt(
        f"-rbc-{option}", "-filetype=obj", *files, "-o", f"{folder}/"
    ).seconds


def with_clang(program: Program, folder: Path) -> Builder:
    def build(option: str) -> float:
        flags = ["-O2", *corpus.profile_flags(program, "frontend")]
        flags += toolchain.rbc_flags(option)
        return corpus.build(program, flags, folder).seconds

    def plan_and_build(option: str) -> float:
        if option in (MINIMUM, FULL):
            return build(option)
        plan = folder / "plan.json"
        planning = rbc_opt(summaries, f"-rbc-{option}", f"-rbc-write-plan={plan}")
        return planning.seconds + build(f"plan={plan}")

    summaries = folder / "summaries"
    build(f"write-plan={summaries}/")
    return plan_and_build


BUILDERS = {"rbc-opt": with_rbc_opt, "clang": with_clang}


def sweep(programs: Sequence[Program], tool: str, points: int, folder: Path) -> None:
    rows, errors = [], []
    for program in programs:
        build = BUILDERS[tool](program, folder / tool / program.name)
        minimum, full = build(MINIMUM), build(FULL)
        for point in range(1, points + 1):
            target = minimum + (full - minimum) * point / (points + 1)
            actual = build(f"budget={target:.3f}s")
            errors.append(actual / target - 1)
            times = [f"{seconds:.2f}" for seconds in (minimum, full, target, actual)]
            rows.append([program.name, *times, f"{errors[-1]:+.1%}"])
    header = [tool, "minimum s", "full s", "target s", "actual s", "error"]
    measure.print_table(header, rows)
    print(
        f"{sum(abs(error) <= TOLERANCE for error in errors)} of {len(errors)} are "
        f"within {TOLERANCE:.0%} (required: 9 of 10). The worst overrun is "
        f"{max(0, *errors):.1%} (required: at most {MAX_OVERRUN:.0%}).\n"
    )


def scale(program: Program, folder: Path) -> None:
    def compile_copies(copies: int, jobs: int) -> list[str]:
        files = [
            shutil.copy(file, folder / f"{copy}-{file.name}")
            for copy in range(copies)
            for file in corpus.bitcode(program, profiled=True)
        ]
        flags = [f"-j{jobs}", "-rbc-budget=33%", "-filetype=obj"]
        start = time.monotonic()
        result = rbc_opt(*flags, *files, "-o", folder / "objects")
        times = (time.monotonic() - start, result.seconds)
        row = [program.name, str(len(files)), str(jobs), *(f"{t:.2f}" for t in times)]
        return [*row, f"{result.peak_bytes / 2**20:.0f}"]

    measure.print_table(
        ["program", "modules", "-j", "wall s", "CPU s", "largest process MiB"],
        [compile_copies(1, 1), compile_copies(10, 1), compile_copies(10, 2)],
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--programs",
        nargs="+",
        choices=corpus.PROGRAMS,
        default=["lua", "byacc", "bzip2"],
        metavar="NAME",
        help="of %(choices)s (default: %(default)s)",
    )
    parts = [*BUILDERS, "scaling"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--points", type=measure.positive, default=4, metavar="N")


def run(args: argparse.Namespace) -> int:
    programs = [corpus.PROGRAMS[name] for name in args.programs]
    with tempfile.TemporaryDirectory(prefix="rbc-build-") as scratch:
        for part in args.parts:
            if part in BUILDERS:
                sweep(programs, part, args.points, Path(scratch))
                continue
            for program in programs:
                scale(program, Path(scratch))
    return 0
