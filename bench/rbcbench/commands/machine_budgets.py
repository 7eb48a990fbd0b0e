"""Checks that a larger budget never gives slower code on a described machine.

Each cell is the cycles on impact-8 under a budget, over the cycles at level 6.

    bench/run machine-budgets --short --runs 1 --programs picosat poa
"""

import argparse
import itertools

from .. import corpus, measure
from ..machines import WIDTHS, Simulator, add_workload_arguments

POLICIES = ("predictive", "pivot")
BUDGETS = ("20%", "30%", "40%", "50%", "60%", "80%", "99%", "100%", "100s")
MAX_RISE = 1.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--budgets", nargs="+", default=BUDGETS, help="in rising order")
    add("--policies", nargs="+", choices=POLICIES, default=POLICIES)
    add_workload_arguments(parser)


def worst_rise(cycles: list[int]) -> float:
    """The most that a budget loses against any smaller one."""
    pairs = itertools.combinations_with_replacement(cycles, 2)
    return max(later / earlier for earlier, later in pairs)


def run(args: argparse.Namespace) -> int:
    width = max(WIDTHS)
    rows, rises, ends = [], [], []
    for program in corpus.selected_programs(args):
        simulator = Simulator(program, args.runs, args.short)
        highest = simulator.run(width, 6).cycles
        for policy in args.policies:
            cycles = [
                simulator.run_within(width, budget, policy).cycles
                for budget in args.budgets
            ]
            rises.append(worst_rise(cycles))
            ends.append(cycles[-1] / highest)
            ratios = [*(each / highest for each in cycles), rises[-1]]
            rows.append([program.name, policy, *(f"{r:.3f}" for r in ratios)])
    header = ["program", "policy", *args.budgets, "worst rise"]
    measure.print_table(header, rows, labels=2)
    for what, worst in ("Rise", max(rises)), ("Largest budget over level 6", max(ends)):
        verdict = "met" if worst <= MAX_RISE else "MISSED"
        print(f"{what}: at worst {worst:.3f}; target {MAX_RISE:.2f}, {verdict}")
    return 0
