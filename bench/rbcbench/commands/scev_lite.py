"""ScevLite beside LLVM's ScalarEvolution and DependenceAnalysis.

  loops       trip counts, recurrences and analysis time on the corpus
  pairs       pairs of accesses proved independent in dense kernels
  transforms  run time of small kernels with each transform added to -O2
"""

import argparse
import functools
import json
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from .. import corpus, measure, toolchain
from ..cache import cached
from ..measure import BenchError, Command
from ..toolchain import llvm

KERNELS = toolchain.ROOT / "bench/kernels/scev-lite"
PREPARE = "sroa,early-cse,simplifycfg,loop-simplify"
# DependenceAnalysis does best on rotated loops with wide counters.
CANONICALISE = f"{PREPARE},instcombine,loop(loop-rotate,indvars),instcombine"
TRANSFORMS = {
    "column_walk": "interchange",
    "column_sum": "interchange",
    "multiply": "interchange",
    "alternate": "exit-values",
    "checked_triangle": "fold",
    "mirror": "parallel",
    "odd_to_even": "parallel",
}

Figures = Counter[str]


@functools.cache
def driver() -> Path:
    build = toolchain.plugin().parents[1]
    measure.run(["cmake", "--build", build, "--target", "scev-lite-bench"])
    return build / "bin/scev-lite-bench"


def ask(*arguments: str | Path) -> Figures:
    return Counter(json.loads(measure.run([driver(), *arguments]).stdout))


def run_passes(passes: str, source: Path, folder: Path) -> Path:
    output = folder / "prepared.bc"
    measure.run([llvm("opt"), f"-passes={passes}", source, "-o", output])
    return output


def both(figures: Figures, name: str) -> list[str]:
    return [f"{figures[f'{side} {name}']:.0f}" for side in ("all", "llvm", "rbc")]


def report(claim: str, value: float, met: bool) -> None:
    print(f"{claim}: {value:.3g}, {'met' if met else 'MISSED'}")


def compare_loops(args: argparse.Namespace) -> None:
    rows: dict[str, Figures] = {}
    for program in corpus.selected_programs(args):
        linked = corpus.linked_bitcode(program)
        make = functools.partial(run_passes, PREPARE, linked)
        folder = cached(f"{program.name}-loops", (linked, PREPARE), make)
        rows[program.name] = ask(folder / "prepared.bc")
    rows["total"] = total = sum(rows.values(), Figures())
    measure.print_table(
        ["program", "loops", "LLVM counts", "rbc counts"]
        + ["phis", "LLVM exact", "rbc exact", "rbc bounded", "LLVM ms", "rbc ms"],
        (
            [name, *both(row, "trip counts"), *both(row, "recurrences")]
            + [f"{row['rbc bounded']:.0f}"]
            + [f"{row[f'{side} seconds'] * 1e3:.1f}" for side in ("llvm", "rbc")]
            for name, row in rows.items()
        ),
    )
    counts, exact, time = (
        total[f"rbc {name}"] / total[f"llvm {name}"]
        for name in ("trip counts", "recurrences", "seconds")
    )
    report("Trip counts, at least 1x", counts, counts >= 1)
    report("Exact recurrences, at least 1.1x", exact, exact >= 1.1)
    report("Time, at most 0.5x", time, time <= 0.5)
    wrong = total["disagreements"]
    report(f"Disagreements on {total['constants']:.0f} constants", wrong, not wrong)


def compare_pairs(folder: Path) -> None:
    rows: dict[tuple[str, str], Figures] = {}
    bitcode = folder / "dense.bc"
    for layout in ("fixed", "variable", "flat"):
        command: Command = [llvm("clang"), "-O2", "-Xclang", "-disable-llvm-passes"]
        measure.run(
            [*command, f"-DLAYOUT={layout.upper()}", "-emit-llvm", "-c"]
            + [KERNELS / "dense.c", "-o", bitcode]
        )
        for form, passes in (("as written", PREPARE), ("rotated", CANONICALISE)):
            rows[layout, form] = ask("-pairs", run_passes(passes, bitcode, folder))
    measure.print_table(
        ["layout", "loops", "pairs", "LLVM independent", "rbc independent"],
        ([*key, *both(row, "pairs")] for key, row in rows.items()),
        labels=2,
    )
    ratio = min(row["rbc pairs"] / row["llvm pairs"] for row in rows.values())
    report("Independent pairs in the worst row, at least 1x", ratio, ratio >= 1)


def time_transforms(folder: Path, repetitions: int) -> None:
    @functools.cache
    def build(transform: str) -> Path:
        flags = toolchain.rbc_flags(f"only=scev-lite-{transform}") if transform else []
        output = folder / (transform or "stock")
        source = KERNELS / "transforms.c"
        measure.run([llvm("clang"), "-O2", *flags, source, "-o", output])
        return output

    def row(kernel: str, transform: str) -> Sequence[str]:
        outputs = set()

        def seconds(which: str) -> float:
            result = measure.run([build(which), kernel])
            outputs.add(result.stdout)
            return result.seconds

        jobs = {which: functools.partial(seconds, which) for which in ("", transform)}
        stock, ours = measure.fastest(jobs, repetitions).values()
        if len(outputs) != 1:
            raise BenchError(f"{kernel}: the output is not stock's")
        times = [f"{stock * 1e3:.0f}", f"{ours * 1e3:.0f}", f"{stock / ours:.1f}x"]
        return [kernel, transform, *times]

    measure.print_table(
        ["kernel", "transform", "stock ms", "rbc ms", "speed-up"],
        [row(*pair) for pair in TRANSFORMS.items()],
        labels=2,
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("part", nargs="?", choices=["loops", "pairs", "transforms"])
    measure.add_repetitions_argument(parser, default=3)
    corpus.add_program_arguments(parser)


def run(args: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory(prefix="rbc-scev-") as scratch:
        if args.part in (None, "loops"):
            compare_loops(args)
        if args.part in (None, "pairs"):
            compare_pairs(Path(scratch))
        if args.part in (None, "transforms"):
            time_transforms(Path(scratch), args.repetitions)
    return 0
