"""Tunes the example kernels, and times each plan against stock -O3 on other input.

Both builds are by plain clang; the tuned one has the plugin and the plan.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from .. import measure, package
from ..toolchain import ROOT, llvm, rbc_flags

# A seed, a length and a number of repeats.
TUNING, TEST = ["1", "4096", "20000"], ["2", "6007", "100000"]
TUNERS = {
    "unroll": ["tune_loops.py", "--only=unroll"],
    "all-factors": ["tune_loops.py"],
    "order": ["tune_order.py"],
}
LEAST_GAIN, LEAST_KERNELS = 0.1, 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kernels = sorted(package.KERNELS)
    parser.add_argument("--kernels", nargs="+", choices=kernels, default=kernels)
    parser.add_argument("--tuners", nargs="+", choices=TUNERS, default=list(TUNERS))
    measure.add_repetitions_argument(parser, default=9)
    parser.add_argument(
        "--plans", type=Path, help="a folder that keeps the plans for the next run"
    )


def tune(kernel: str, tuner: str, plans: Path) -> Path:
    plan = plans / f"{kernel}-{tuner}.json"
    if not plan.exists():
        measure.progress(f"Tuning {kernel}: {tuner}")
        script, *flags = TUNERS[tuner]
        command: measure.Command = [sys.executable, ROOT / "examples/tuners" / script]
        flags += ["--hottest=1", f"--clang={llvm('clang')}", f"-o{plan}"]
        measure.run([*command, package.KERNELS[kernel], *flags, "--", *TUNING])
    return plan


def compare(kernel: str, plans: list[Path], folder: Path, runs: int) -> list[float]:
    """The seconds of the stock build, and of each plan's."""
    builds: list[list[str]] = [[], *(rbc_flags(f"plan={plan}") for plan in plans)]
    programs = [folder / f"program{index}" for index in range(len(builds))]
    for flags, program in zip(builds, programs):
        source = package.KERNELS[kernel]
        measure.run([llvm("clang"), "-O3", *flags, source, "-o", program])
    rounds = [[measure.run([p, *TEST]) for p in programs] for _ in range(runs)]
    if len({result.stdout for results in rounds for result in results}) != 1:
        raise measure.BenchError(f"{kernel}: a plan changes its output")
    return [min(result.seconds for result in results) for results in zip(*rounds)]


def run(args: argparse.Namespace) -> int:
    package.use_build()
    rows, winners = [], 0
    with tempfile.TemporaryDirectory() as scratch:
        kept = args.plans or Path(scratch)
        kept.mkdir(parents=True, exist_ok=True)
        for kernel in args.kernels:
            plans = [tune(kernel, tuner, kept) for tuner in args.tuners]
            stock, *tuned = compare(kernel, plans, Path(scratch), args.repetitions)
            winners += min(tuned) <= (1 - LEAST_GAIN) * stock
            ratios = [f"{seconds / stock:.2f}" for seconds in tuned]
            rows.append([kernel, f"{1000 * stock:.0f}", *ratios])
    measure.print_table(["Kernel", "-O3, ms", *args.tuners], rows)
    print(f"{winners} gain {LEAST_GAIN:.0%} or more; the aim is {LEAST_KERNELS}.")
    return 0 if winners >= LEAST_KERNELS else 1
