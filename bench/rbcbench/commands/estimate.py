"""Compares the static estimate with real counts, and times it, beside LLVM's.

The heuristics are fitted to the programs that are not held out, so judge accuracy
by --held-out or --extra, or by `bench/run fit-heuristics`.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from .. import corpus, estimates, extra_programs, measure

SIZES = (10_000, 100_000)
# The second successor of block i, of n.
SHAPES: dict[str, Callable[[int, int], int]] = {
    "early exits": lambda i, n: n,
    "small loops": lambda i, n: i - 3 if i % 4 == 3 else i - i % 4 + 3,
    "deep nests": lambda i, n: i - 2 * (i % 200) + 199 if i % 200 > 99 else i + 1,
    "irreducible": lambda i, n: i * 7919 % n,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser, full=True)
    parser.add_argument(
        "--extra", action="store_true", help="take 20 programs beyond the corpus"
    )
    parser.add_argument("--form", choices=estimates.FORMS, default=estimates.FORMS[0])


def generated(shape: str, blocks: int) -> str:
    """A function whose blocks each lead to the next, and to one more."""
    lines = ["define void @f(i1 %c) {", "br label %b0"]
    for i in range(blocks):
        other = SHAPES[shape](i, blocks)
        lines.append(f"b{i}: br i1 %c, label %b{i + 1}, label %b{other}")
    return "\n".join([*lines, f"b{blocks}: ret void", "}"])


def print_times(modules: dict[str, Path]) -> None:
    rows = []
    for name, module in modules.items():
        time = estimates.query(module, "-time")
        speedups = (time["llvm"], time["llvm"] - time["trees"])
        rows.append(
            [name, *(f"{1000 * time[key]:.2f}" for key in ("counts", "rbc", "llvm"))]
            + [f"{seconds / time['rbc']:.1f}x" for seconds in speedups]
        )
    header = ["Program", "Counts, ms", "Estimate, ms", "LLVM, ms", "Faster"]
    measure.print_table([*header, "Without LLVM's trees"], rows)


def print_growth() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "generated.ll")
        for shape in SHAPES:
            seconds = []
            for blocks in SIZES:
                module.write_text(generated(shape, blocks))
                seconds.append(estimates.query(module, "-time-rbc"))
            growth = f"{seconds[1] / seconds[0]:.1f}x"
            rows.append([shape, *(f"{1000 * s:.1f}" for s in seconds), growth])
    sizes = [f"{blocks:,} blocks, ms" for blocks in SIZES]
    measure.print_table(["Shape", *sizes, "Growth"], rows)


def run(args: argparse.Namespace) -> int:
    counted = (
        extra_programs.counted_modules()
        if args.extra
        else {
            program.name: corpus.linked_bitcode(program, profiled=True)
            for program in corpus.selected_programs(args)
        }
    )
    modules = {n: estimates.in_form(n, m, args.form) for n, m in counted.items()}
    scores = {name: estimates.query(m, "-score") for name, m in modules.items()}
    estimates.print_scores(scores)
    print_times(modules)
    print_growth()
    return 0
