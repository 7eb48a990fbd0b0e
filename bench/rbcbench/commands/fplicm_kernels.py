"""Times frequent-path LICM on kernels, beside stock with the same profile.

Each kernel is trained on one input and timed on another. The -O0 columns compare
unoptimised IR with and without the pass, and nothing else.
"""

import argparse
import functools
import tempfile
from pathlib import Path

from .. import measure
from ..toolchain import ROOT, llvm, plugin, rbc_flags

KERNELS = {path.stem: path for path in (ROOT / "bench/workloads/fplicm").glob("*.c")}
TRAINING = ["1", "20"]
TEST_SEED = "2"
GOAL = 2.0
# Two runs of one executable differ by up to this much.
NOISE = 0.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kernels", nargs="+", choices=sorted(KERNELS), metavar="NAME")
    parser.add_argument("--rounds", type=measure.positive, default=2000)
    measure.add_repetitions_argument(parser)


def build(source: Path, folder: Path) -> None:
    """Makes the executables `stock`, `rbc`, `O0` and `O0-rbc`."""

    def clang(*arguments: str | Path) -> None:
        measure.run([llvm("clang"), "-w", "-fuse-ld=lld", *arguments], cwd=folder)

    clang("-fprofile-instr-generate=raw", source, "-lm", "-o", "training")
    measure.run([folder / "training", *TRAINING], cwd=folder)
    measure.run([llvm("llvm-profdata"), "merge", "raw", "-o", "counts"], cwd=folder)
    profiled: measure.Command = ["-fprofile-instr-use=counts", source]
    clang("-O2", *profiled, "-lm", "-o", "stock")
    clang("-O2", *rbc_flags("only=fplicm"), *profiled, "-lm", "-o", "rbc")
    clang("-Xclang", "-disable-O0-optnone", *profiled, "-emit-llvm", "-c", "-oO0.bc")
    options = [f"-load-pass-plugin={plugin()}", "-passes=inferattrs,function(fplicm)"]
    measure.run([llvm("opt"), *options, "O0.bc", "-o", "O0-rbc.bc"], cwd=folder)
    for name in "O0", "O0-rbc":
        clang(f"{name}.bc", "-lm", "-o", name)


def compare(
    before: Path, after: Path, rounds: int, repetitions: int
) -> tuple[float, float]:
    """The seconds of two executables, whose outputs must agree."""
    outputs = set()

    def time(executable: Path) -> float:
        result = measure.run([executable, TEST_SEED, str(rounds)])
        outputs.add(result.stdout)
        return result.seconds

    jobs = {path: functools.partial(time, path) for path in (before, after)}
    seconds = measure.fastest(jobs, repetitions)
    if len(outputs) != 1:
        raise measure.BenchError(f"{after}: its output is not that of {before.name}")
    return seconds[before], seconds[after]


def run(args: argparse.Namespace) -> int:
    rows, gains, plain_gains = [], [], []
    for name in args.kernels or sorted(KERNELS):
        with tempfile.TemporaryDirectory(prefix=f"rbc-{name}-") as scratch:
            folder = Path(scratch)
            build(KERNELS[name], folder)
            stock, ours = compare(
                folder / "stock", folder / "rbc", args.rounds, args.repetitions
            )
            plain, hoisted = compare(
                folder / "O0", folder / "O0-rbc", args.rounds // 8, args.repetitions
            )
        gains.append(stock / ours)
        plain_gains.append(plain / hoisted)
        times = [f"{stock * 1000:.1f}", f"{ours * 1000:.1f}"]
        rows.append([name, *times, f"{gains[-1]:.2f}x", f"{plain_gains[-1]:.2f}x"])
    mean, plain_mean = measure.geomean(gains), measure.geomean(plain_gains)
    rows.append(["geometric mean", "", "", f"{mean:.2f}x", f"{plain_mean:.2f}x"])
    header = ["Kernel", "Stock ms", "fplicm ms", "Gain at -O2", "Gain at -O0"]
    measure.print_table(header, rows)
    met = mean >= GOAL and min(gains) >= 1 - NOISE
    print(f"Goal of {GOAL:g}x and none slower: {'met' if met else 'missed'}")
    return 0 if met else 1
