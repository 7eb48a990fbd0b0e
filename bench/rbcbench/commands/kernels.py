"""Run time of small kernels with rbc, as ratios to stock's.

Each kernel is built with its own front-end profile and with none, and must print
what stock's build prints.

    bench/run kernels
    bench/run kernels --instructions --kernels lambdas ranges --rbc level=4
"""

import argparse
import functools

from .. import callgrind, comparison, corpus, measure, targets
from ..corpus import ProfileKind, Program
from ..kernels import KERNELS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--kernels",
        nargs="+",
        choices=KERNELS,
        default=list(KERNELS),
        metavar="NAME",
        help="of %(choices)s (default: all)",
    )
    add(
        "--profiles",
        nargs="+",
        choices=corpus.PROFILE_KINDS,
        default=["frontend", "none"],
        help="default: frontend none",
    )
    add(
        "--instructions",
        action="store_true",
        help="count instructions under valgrind, which other load does not disturb",
    )
    comparison.add_rbc_argument(parser)
    measure.add_repetitions_argument(parser)
    measure.add_jobs_argument(parser)


def slowdown(kernel: Program, profile: ProfileKind, args: argparse.Namespace) -> float:
    with comparison.stock_and_rbc(kernel, profile, args) as (stock, rbc):
        if args.instructions:
            expected = callgrind.total(callgrind.count(kernel, stock, keep=True))
            return callgrind.total(callgrind.count(kernel, rbc)) / expected
        jobs = {
            executable: functools.partial(corpus.run, kernel, executable, "test")
            for executable in (stock, rbc)
        }
        seconds = measure.fastest(jobs, args.repetitions)
        return seconds[rbc] / seconds[stock]


def run(args: argparse.Namespace) -> int:
    def measure_kernel(name: str) -> list[float]:
        measure.progress(f"Measuring {name}")
        return [slowdown(KERNELS[name], profile, args) for profile in args.profiles]

    rows = measure.in_parallel(measure_kernel, args.kernels, args.jobs)
    columns = list(zip(*rows.values()))
    summary = {
        "Geometric mean": [measure.geomean(column) for column in columns],
        "Worst": [max(column) for column in columns],
    }
    print(f"\n## {'Instructions' if args.instructions else 'Run time'} over stock's\n")
    measure.print_table(
        ["Kernel", *(f"Profile: {profile}" for profile in args.profiles)],
        (
            [name, *(f"{ratio:.2f}" for ratio in ratios)]
            for name, ratios in (rows | summary).items()
        ),
    )
    limit = targets.KERNEL_SLOWDOWN
    slow = [name for name, ratios in rows.items() if max(ratios) > limit]
    print(f"Over the target of {limit:.2f}: {' '.join(slow) or 'none'}")
    return 0
