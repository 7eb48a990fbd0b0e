"""ScevLite beside LLVM's ScalarEvolution and DependenceAnalysis.

  loops       trip counts, recurrences and analysis time on the corpus
  pairs       pairs of accesses proved independent in dense kernels
  missed      each pair in the corpus that only LLVM proves independent
  columns     run time of linear algebra that walks by columns, with interchange
  transforms  run time of small kernels with each transform added to -O2
"""

import argparse
import functools
import json
import tempfile
from collections import Counter
from pathlib import Path

from .. import corpus, measure, toolchain
from ..cache import cached
from ..measure import BenchError, Command
from ..toolchain import llvm

KERNELS = toolchain.ROOT / "bench/kernels/scev-lite"
PREPARE = "sroa,early-cse,simplifycfg,loop-simplify"
COMBINE = "instcombine<no-verify-fixpoint>"
# DependenceAnalysis does best on rotated loops with wide counters.
CANONICALISE = f"{PREPARE},{COMBINE},loop(loop-rotate,indvars),{COMBINE}"
FORMS = {"as written": PREPARE, "rotated": CANONICALISE}
PARTS = ["loops", "pairs", "missed", "transforms", "columns"]
TRANSFORMS = {
    "column_walk": "interchange",
    "column_sum": "interchange",
    "multiply": "interchange",
    "alternate": "exit-values",
    "checked_triangle": "fold",
    "mirror": "parallel",
    "odd_to_even": "parallel",
}

# With the power of the size that the work grows by.
COLUMN_KERNELS = {
    "product": 3,
    "scaled_product": 3,
    "row_pointers": 3,
    "structures": 3,
    "covariance": 3,
    "triangular_product": 3,
    "orthogonalise": 3,
    "transposed_vector": 2,
    "centre": 2,
    "distinct_product": 3,
    "aliased_product": 3,
}
COLUMN_SIZES = (4, 15, 40, 500)
COLUMN_WORK = 10**8

Figures = Counter[str]


@functools.cache
def driver() -> Path:
    build = toolchain.plugin().parents[1]
    measure.run(["cmake", "--build", build, "--target", "scev-lite-bench"])
    return build / "bin/scev-lite-bench"


def query(*arguments: str | Path) -> Figures:
    result = measure.run([driver(), *arguments])
    print(result.stderr, end="")
    return Counter(json.loads(result.stdout))


def run_passes(passes: str, source: Path, folder: Path) -> Path:
    output = folder / "prepared.bc"
    measure.run([llvm("opt"), f"-passes={passes}", source, "-o", output])
    return output


def prepared(program: corpus.Program, form: str) -> Path:
    linked = corpus.linked_bitcode(program)
    make = functools.partial(run_passes, FORMS[form], linked)
    return cached(f"{program.name}-loops", (linked, FORMS[form]), make) / "prepared.bc"


def both(figures: Figures, name: str) -> list[str]:
    return [f"{figures[f'{side} {name}']:.0f}" for side in ("all", "llvm", "rbc")]


def report(claim: str, value: float, met: bool) -> None:
    print(f"{claim}: {value:.3g}, {'met' if met else 'MISSED'}")


def compare_loops(args: argparse.Namespace) -> None:
    rows: dict[str, Figures] = {}
    for program in corpus.selected_programs(args):
        rows[program.name] = query(prepared(program, "as written"))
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
        for form, passes in FORMS.items():
            rows[layout, form] = query("-pairs", run_passes(passes, bitcode, folder))
    measure.print_table(
        ["layout", "loops", "pairs", "LLVM independent", "rbc independent"],
        ([*key, *both(row, "pairs")] for key, row in rows.items()),
        labels=2,
    )
    ratio = min(row["rbc pairs"] / row["llvm pairs"] for row in rows.values())
    report("Independent pairs in the worst row, at least 1x", ratio, ratio >= 1)


def list_missed_pairs(args: argparse.Namespace) -> None:
    rows: dict[tuple[str, str], Figures] = {}
    for program in corpus.selected_programs(args):
        for form in FORMS:
            rows[program.name, form] = query("-pairs", prepared(program, form))
    rows["total", ""] = total = sum(rows.values(), Figures())
    measure.print_table(
        ["program", "loops", "pairs", "LLVM independent", "rbc independent"]
        + ["only LLVM", "LLVM, without proof"],
        (
            [*key, *both(row, "pairs")]
            + [f"{row[f'{kind} pairs']:.0f}" for kind in ("missed", "unproved")]
            for key, row in rows.items()
        ),
        labels=2,
    )
    missed = total["missed pairs"]
    report("Pairs that only LLVM proves, none", missed, not missed)


@functools.cache
def build(source: str, transform: str, folder: Path) -> Path:
    flags = toolchain.rbc_flags(f"only=scev-lite-{transform}") if transform else []
    output = folder / f"{source}-{transform or 'stock'}"
    measure.run([llvm("clang"), "-O2", *flags, KERNELS / f"{source}.c", "-o", output])
    return output


def speed_up(stock: Path, ours: Path, arguments: list[str], repetitions: int) -> float:
    """The speed-up of an executable over stock's, whose output it must match."""
    outputs = set()

    def seconds(executable: Path) -> float:
        result = measure.run([executable, *arguments])
        outputs.add(result.stdout)
        return result.seconds

    jobs = {path: functools.partial(seconds, path) for path in (stock, ours)}
    times = measure.fastest(jobs, repetitions)
    if len(outputs) != 1:
        raise BenchError(f"{arguments[0]}: the output is not stock's")
    return times[stock] / times[ours]


def time_transforms(folder: Path, repetitions: int) -> None:
    rows = []
    for kernel, transform in TRANSFORMS.items():
        stock, ours = (build("transforms", name, folder) for name in ("", transform))
        gain = speed_up(stock, ours, [kernel], repetitions)
        rows.append([kernel, transform, f"{gain:.1f}x"])
    measure.print_table(["kernel", "transform", "speed-up"], rows, labels=2)


def time_columns(folder: Path, repetitions: int) -> None:
    stock, ours = (build("columns", name, folder) for name in ("", "interchange"))
    rows = []
    for kernel, power in COLUMN_KERNELS.items():
        rows.append([kernel])
        for size in COLUMN_SIZES:
            rounds = max(COLUMN_WORK // size**power, 1)
            gain = speed_up(stock, ours, [kernel, str(size), str(rounds)], repetitions)
            rows[-1].append(f"{gain:.2f}x")
    measure.print_table(["kernel", *(f"n = {size}" for size in COLUMN_SIZES)], rows)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("part", nargs="?", choices=PARTS)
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
        if args.part in (None, "missed"):
            list_missed_pairs(args)
        if args.part in (None, "columns"):
            time_columns(Path(scratch), args.repetitions)
    return 0
