"""Gives what modulo scheduling, predication and sentinels gain at each issue width.

A gain is how many times fewer cycles a run takes at level 6 than with superblocks
alone. Each run must print what the native program does.

    bench/run machine-features --short           # kernels and corpus, all widths
    bench/run machine-features --kernels-only
    bench/run machine-features --short --widths 8 --combinations
"""

import argparse
import itertools
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from .. import corpus, measure
from ..machines import (
    PREDICATED,
    WIDTHS,
    Kernels,
    Simulator,
    add_workload_arguments,
    field_flags,
)

Fields = tuple[str, ...]
# By issue width, overrides, and kernel or program.
Cycles = dict[int, dict[Fields, dict[str, int]]]

MODULO, SENTINEL = "pipelining=modulo", "speculation=sentinel"
# The overrides with the feature, and without it.
FEATURES: dict[str, tuple[Fields, Fields]] = {
    "modulo": ((MODULO,), ()),
    "predication": ((PREDICATED,), ()),
    "both": ((MODULO, PREDICATED), ()),
    "sentinel": ((SENTINEL,), ()),
    "sentinel and modulo": ((MODULO, SENTINEL), ()),
    "sentinel and predication": ((PREDICATED, SENTINEL), ()),
    "sentinel over restricted": ((SENTINEL,), ("speculation=restricted",)),
}
KERNEL_TARGETS = {"numeric": ("modulo", 1.3), "branchy": ("predication", 1.15)}
# With both features, over impact-1 at level 4.
POINTERS, POINTERS_TARGET = "pointers", 3.0
MAX_LOSS, MIN_AT_BOUND = 0.02, 0.9
REMARKS = ["-pass-remarks=rbc-pipeline", "-pass-remarks-missed=rbc-pipeline"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--widths", type=int, nargs="+", choices=WIDTHS, default=WIDTHS)
    add("--kernels-only", action="store_true", help="leave out the corpus")
    add("--combinations", action="store_true", help="run every set of the features")
    add("--verify", action="store_true", help="run the checkers too")
    add_workload_arguments(parser)


def setups(combinations: bool) -> list[Fields]:
    wanted = [fields for pair in FEATURES.values() for fields in pair]
    for size in (2, 3) if combinations else ():
        wanted += itertools.combinations((MODULO, PREDICATED, SENTINEL), size)
    return list(dict.fromkeys(wanted))


def gains(cycles: dict[Fields, dict[str, int]], feature: str) -> dict[str, float]:
    after, before = (cycles[fields] for fields in FEATURES[feature])
    return {name: before[name] / after[name] for name in sorted(before)}


def print_gains(groups: dict[str, Cycles], widest: int) -> None:
    rows = []
    for group, cycles in groups.items():
        columns = [gains(cycles[widest], feature) for feature in FEATURES]
        for name in columns[0]:
            rows.append([group, name, *(f"{gain[name]:.3f}" for gain in columns)])
    measure.print_table([f"impact-{widest}", "", *FEATURES], rows, labels=2)

    rows = []
    for group, cycles in groups.items():
        for width, at in cycles.items():
            means = [measure.geomean(gains(at, name).values()) for name in FEATURES]
            rows.append([group, str(width), *(f"{mean:.2f}" for mean in means)])
    print()
    measure.print_table(["geometric mean", "width", *FEATURES], rows)
    print()


def reach_their_bounds(remarks: str) -> Iterable[bool]:
    """For each call-free inner loop. One without a schedule counts as a miss."""
    for line in remarks.splitlines():
        if " a loop in " in line and "; it has calls" not in line:
            found = re.search(r"bound (\d+), \w+ bound (\d+), interval (\d+)", line)
            yield bool(found and int(found[3]) == max(int(found[1]), int(found[2])))


def judge(what: str, value: float, target: float) -> None:
    verdict = "met" if value >= target else "MISSED"
    print(f"{what}: {value:.3f}; target {target:.2f}, {verdict}")


def run(args: argparse.Namespace) -> int:
    groups: dict[str, Cycles] = {}
    at_bound: list[bool] = []
    runs = list(itertools.product(args.widths, setups(args.combinations)))
    widest, checks = max(args.widths), ["-verify"] * args.verify

    def cell(group: str, width: int, fields: Fields) -> dict[str, int]:
        return groups.setdefault(group, {}).setdefault(width, {}).setdefault(fields, {})

    for group in [*KERNEL_TARGETS, POINTERS]:
        with tempfile.TemporaryDirectory(prefix="rbc-sim-") as scratch:
            kernels = Kernels(group, Path(scratch))
            for width, fields in runs:
                _, cycles = kernels.run(width, field_flags(fields) + checks)
                cell(group, width, fields).update(cycles)
            if group == POINTERS:
                _, single_issue = kernels.run(1, checks, level=4)
    for program in [] if args.kernels_only else corpus.selected_programs(args):
        simulator = Simulator(program, args.runs, args.short)
        for width, fields in runs:
            counts_loops = (width, fields) == (widest, (MODULO,))
            flags = field_flags(fields) + checks + REMARKS * counts_loops
            result = simulator.run(width, 6, flags)
            cell("corpus", width, fields)[program.name] = result.cycles
            at_bound += reach_their_bounds(result.messages)

    print_gains(groups, widest)
    if widest != max(WIDTHS):
        return 0
    for group, (feature, target) in KERNEL_TARGETS.items():
        mean = measure.geomean(gains(groups[group][widest], feature).values())
        judge(f"Gain of {feature} on {group} kernels", mean, target)
    best = groups[POINTERS][widest][FEATURES["both"][0]]
    mean = measure.geomean(single_issue[name] / best[name] for name in best)
    judge("Gain over impact-1 on kernels over pointers", mean, POINTERS_TARGET)
    for group, by_width in groups.items():
        least = min(min(gains(by_width[widest], name).values()) for name in FEATURES)
        judge(f"Least gain of a feature or pair, {group}", least, 1 / (1 + MAX_LOSS))
    if at_bound:
        share = sum(at_bound) / len(at_bound)
        judge(f"Share of {len(at_bound)} loops at their bound", share, MIN_AT_BOUND)
    return 0
