"""Counts the corpus's cycles on the shipped machines, and checks its output.

    bench/run machine-cycles            # what width and superblocks gain
    bench/run machine-cycles --all      # every machine at levels 0, 4 and 6
    bench/run machine-cycles --levels   # what each level gains over the one below
"""

import argparse
import itertools

from .. import corpus, measure
from ..machines import (
    WIDTHS,
    Simulator,
    add_field_argument,
    add_workload_arguments,
    field_flags,
)

BEST = (8, 6)
# How many times fewer cycles BEST should take than each (width, level).
TARGETS = {(1, 4): 2.0, (8, 4): 1.25}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--all", action="store_true", help="take all machines, at levels 0, 4 and 6")
    add("--levels", action="store_true", help="compare the seven levels instead")
    add("--verify", action="store_true", help="run the checkers too")
    add_field_argument(parser)
    add_workload_arguments(parser)


def compare_levels(args: argparse.Namespace, flags: list[str]) -> None:
    width, highest = BEST
    rows, gains = [], []
    for program in corpus.selected_programs(args):
        simulator = Simulator(program, args.runs, args.short)
        runs = [simulator.run(width, level, flags) for level in range(highest + 1)]
        gains.append([a.cycles / b.cycles for a, b in itertools.pairwise(runs)])
        rows.append([program.name, *(f"{gain:.2f}" for gain in gains[-1])])
    means = [f"{measure.geomean(column):.2f}" for column in zip(*gains)]
    header = [f"impact-{width}", *(f"L{level + 1}" for level in range(highest))]
    measure.print_table(header, [*rows, ["geometric mean", *means]])


def run(args: argparse.Namespace) -> int:
    every = list(itertools.product(WIDTHS, (0, 4, 6)))
    setups = every if args.all else [*TARGETS, BEST]
    flags = field_flags(args.set) + ["-verify"] * args.verify
    if args.levels:
        compare_levels(args, flags)
        return 0
    rows, gains = [], []
    for program in corpus.selected_programs(args):
        simulator = Simulator(program, args.runs, args.short)
        runs = {setup: simulator.run(*setup, flags) for setup in setups}
        gains.append(
            [runs[setup].cycles / runs[BEST].cycles for setup in TARGETS]
            + [runs[setup].core_cycles / runs[BEST].core_cycles for setup in TARGETS]
        )
        cycles = [f"{runs[setup].cycles / 1e6:.0f}" for setup in setups]
        rows.append([program.name, *cycles, *(f"{gain:.2f}" for gain in gains[-1])])

    means = [measure.geomean(column) for column in zip(*gains)]
    rows.append(["geometric mean", *[""] * len(setups), *(f"{m:.2f}" for m in means)])
    print(
        "Millions of cycles by issue width and level, and the gain of 8, L6.\n"
        "Core cycles leave out cache misses and library calls.\n"
    )
    names = [f"{width}, L{level}" for width, level in TARGETS]
    header = ["program", *(f"{width}, L{level}" for width, level in setups)]
    header += [f"{kind} {name}" for kind in ("over", "core, over") for name in names]
    measure.print_table(header, rows)
    for name, target, mean in zip(names, TARGETS.values(), means):
        verdict = "met" if mean >= target else "MISSED"
        print(f"Target over {name}: {target:.2f}, {verdict}")
    return 0
