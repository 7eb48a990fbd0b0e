"""How closely rbc meets budgets, in per cent and in seconds.

A percentage is of stock's optimiser time, and is judged by the whole build. A time
budget is for one clang job, so it is swept on each program's slowest file.
"""

import argparse
import functools
import shlex
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import comparison, corpus, measure, toolchain
from ..corpus import Build, Program

SHARE_TOLERANCE, TIME_TOLERANCE = 0.12, 0.05
MINIMUM, FULL = "level=0", "budget=3600s"


@dataclass(frozen=True)
class Point:
    """One budget. All four times are in seconds."""

    program: str
    budget: str
    target: float
    actual: float
    minimum: float
    full: float
    tolerance: float

    @property
    def error(self) -> float:
        return self.actual / self.target - 1

    @property
    def verdict(self) -> str:
        if self.target <= self.minimum:
            return "under the minimum"
        if self.target >= self.full and self.error <= self.tolerance:
            return "fully optimised"
        return "hit" if abs(self.error) <= self.tolerance else "MISSED"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    comparison.add_build_arguments(parser)
    parser.add_argument("--profile", choices=corpus.PROFILE_KINDS, default="frontend")
    parser.add_argument(
        "--percents",
        nargs="*",
        type=measure.positive,
        default=[15, 25, 40, 60, 80],
        metavar="N",
        help="default: %(default)s",
    )
    parser.add_argument(
        "--time-points",
        type=int,
        default=4,
        metavar="N",
        help="time budgets, spread from the minimum to full optimisation (default: 4)",
    )
    comparison.add_rbc_argument(parser)


def rbc(option: str, args: argparse.Namespace) -> list[str]:
    return ["-O2", *toolchain.rbc_flags(option, *shlex.split(args.rbc))]


def percent_points(
    program: Program, builds: Mapping[str, Build], args: argparse.Namespace
) -> list[Point]:
    optimiser = comparison.optimiser_seconds(builds, "stock")
    return [
        Point(
            program.name,
            f"{percent}%",
            target=builds["O0"].seconds + optimiser * percent / 100,
            actual=builds[f"budget={percent}%"].seconds,
            minimum=builds[MINIMUM].seconds,
            full=builds[FULL].seconds,
            tolerance=SHARE_TOLERANCE,
        )
        for percent in args.percents
    ]


def time_points(
    program: Program, builds: Mapping[str, Build], out: Path, args: argparse.Namespace
) -> list[Point]:
    stock = builds["stock"].files
    file = max(stock, key=lambda name: stock[name].seconds)
    minimum, full = (builds[name].files[file].seconds for name in (MINIMUM, FULL))
    profile = corpus.profile_flags(program, args.profile)

    def compile_within(milliseconds: int) -> float:
        flags = [*rbc(f"budget={milliseconds}ms", args), *profile]
        return corpus.compile_file(program, file, flags, out).seconds

    step = (full - minimum) / (args.time_points + 1)
    points = range(1, args.time_points + 1)
    budgets = [round((minimum + step * point) * 1e3) for point in points]
    name = f"{program.name} {file}"
    jobs = {budget: functools.partial(compile_within, budget) for budget in budgets}
    return [
        Point(name, f"{ms}ms", ms / 1e3, actual, minimum, full, TIME_TOLERANCE)
        for ms, actual in measure.fastest(jobs, args.build_repetitions).items()
    ]


def print_sweep(title: str, points: list[Point]) -> None:
    if not points:
        return
    print(f"\n## {title}\n")
    measure.print_table(
        ["program", "budget", "min. s", "full s", "target s", "actual s", "error", ""],
        (
            [p.program, p.budget]
            + [f"{seconds:.2f}" for seconds in (p.minimum, p.full, p.target, p.actual)]
            + [f"{p.error:+.0%}", p.verdict]
            for p in points
        ),
    )
    verdicts = [point.verdict for point in points]
    hits = verdicts.count("hit")
    errors = [p.error for p in points if p.verdict in ("hit", "MISSED")] or [0]
    print(f"Their errors run from {min(errors):+.0%} to {max(errors):+.0%}.")
    print(
        f"{hits} of {hits + verdicts.count('MISSED')} points between the minimum and "
        f"full optimisation are within {points[0].tolerance:.0%} (required: 9 of 10)."
    )


def run(args: argparse.Namespace) -> int:
    options = [MINIMUM, FULL, *(f"budget={percent}%" for percent in args.percents)]
    flags = {option: rbc(option, args) for option in options}
    percents, times = [], []
    for program in corpus.selected_programs(args):
        with tempfile.TemporaryDirectory(prefix="rbc-build-") as scratch:
            folder = Path(scratch)
            builds = comparison.build_all(program, args.profile, flags, folder, args)
            for option in options:
                corpus.run(program, builds[option].executable, "test")
            percents += percent_points(program, builds, args)
            times += time_points(program, builds, folder / "timed.o", args)
    print_sweep("Per cent of stock's optimiser time", percents)
    print_sweep("CPU time of one clang job", times)
    return 0
