"""Fits the static estimate to the corpus: the heuristics, and then the trees.

Dempster-Shafer's rule multiplies odds, so the heuristics' fit is a logistic
regression, held near the table's starting values. Gradient-boosted trees then fit
what that leaves. Each program is scored by a fit that left it out. The held-out
programs are never fitted.
"""

import argparse
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import corpus, debian, estimates, extra_programs, measure
from ..toolchain import ROOT

FOLDER = ROOT / "lib/StaticProfile"
TABLE = FOLDER / "Heuristics.def"
ID = re.compile(r"^(?:FIXED|HEURISTIC|FEATURE)\((\w+)", re.M)
ROW = re.compile(r'^(FIXED|HEURISTIC)(\(\w+, "([-\w]+)", ([\d.]+))(, [\d.]+)?', re.M)

# A branch weighs its count to this power: a few branches make up most of a run,
# and would otherwise be all that the fit learns from.
COUNT_POWER = 0.3
# How hard a value is held to its start. Each program's branches weigh 1 in all.
REGULARISATION = 0.02
SWEEPS = 8
FOLDS = 4
# A program with fewer branches that ran, in both forms, weighs that much less.
FULL_PROGRAM = 600


@dataclass(frozen=True)
class Branch:
    form: str
    counts: list[float]  # of each successor
    marks: list[list[int]]  # the heuristics and features of each, by number
    is_branch: bool  # and not a switch or an invoke
    has_features: bool
    counted: int | None  # the successor that a trip count favours
    weight: float


@dataclass(frozen=True)
class Table:
    start: list[float]  # log odds, in the file's order
    fixed: list[bool]


def read_table() -> Table:
    rows = ROW.findall(TABLE.read_text())
    start = [math.log(float(row[3]) / (1 - float(row[3]))) for row in rows]
    return Table(start, [row[0] == "FIXED" for row in rows])


def write_table(log_odds: list[float]) -> None:
    values = iter(log_odds)

    def update(row: re.Match[str]) -> str:
        probability = 1 / (1 + math.exp(-next(values)))
        return row[0] if row[1] == "FIXED" else f"{row[1]}{row[2]}, {probability:.2f}"

    TABLE.write_text(ROW.sub(update, TABLE.read_text()))


def read_branches(name: str, module: Path) -> list[Branch]:
    found: list[dict[str, Any]] = [
        {"form": form, **branch}
        for form in estimates.FORMS
        for branch in estimates.query(
            estimates.in_form(name, module, form), "-evidence"
        )
    ]
    weights = [sum(branch["counts"]) ** COUNT_POWER for branch in found]
    total = sum(weights) / min(len(found) / FULL_PROGRAM, 1)
    return [Branch(**branch, weight=w / total) for branch, w in zip(found, weights)]


def fit_heuristics(table: Table, branches: Iterable[Branch]) -> list[float]:
    """Takes Newton steps on one heuristic at a time."""
    log_odds = list(table.start)
    merged: dict[tuple[frozenset[int], ...], list[float]] = {}
    for branch in branches:
        if branch.counted is None:
            key = tuple(
                frozenset(m for m in own if m < len(log_odds)) for own in branch.marks
            )
            weights = merged.setdefault(key, [0.0] * len(key))
            scale = branch.weight / sum(branch.counts)
            weights[:] = [w + scale * n for w, n in zip(weights, branch.counts)]

    # For each heuristic and branch: all odds, those it marks, and their weights.
    uses = defaultdict(list)
    for key, weights in merged.items():
        odds = [math.exp(sum(log_odds[mark] for mark in own)) for own in key]
        for mark, times in Counter(mark for own in key for mark in own).items():
            if times < len(key) and not table.fixed[mark]:
                marked = [i for i, own in enumerate(key) if mark in own]
                taken = sum(weights[i] for i in marked)
                uses[mark].append((odds, marked, taken, sum(weights)))

    for mark in sorted(uses) * SWEEPS:
        slope = REGULARISATION * (table.start[mark] - log_odds[mark])
        curvature = REGULARISATION
        for odds, marked, taken, total in uses[mark]:
            chance = sum(odds[i] for i in marked) / sum(odds)
            slope += taken - total * chance
            curvature += total * chance * (1 - chance)
        step = max(-1.0, min(1.0, slope / curvature))
        log_odds[mark] += step
        for odds, marked, _, _ in uses[mark]:
            for i in marked:
                odds[i] *= math.exp(step)
    return log_odds


def first_log_odds(branch: Branch, log_odds: list[float]) -> float:
    """Of a two-way branch's first successor, by the heuristics alone."""
    if branch.counted is not None:
        return 1 - 2 * branch.counted
    first, second = (
        sum(log_odds[mark] for mark in own if mark < len(log_odds))
        for own in branch.marks
    )
    return first - second


def miss_rate(branches: list[Branch], scores: list[float]) -> float:
    missed = sum(
        branch.counts[int(score > 0)] if score else sum(branch.counts) / 2
        for branch, score in zip(branches, scores)
    )
    return missed / sum(sum(branch.counts) for branch in branches)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--form", choices=estimates.FORMS, default=estimates.FORMS[0])
    parser.add_argument(
        "--extra", action="store_true", help="also fit 20 programs beyond the corpus"
    )
    parser.add_argument("--write", action="store_true", help="update the tables")


def run(args: argparse.Namespace) -> int:
    debian.install("python3-numpy")
    from .. import boosting

    table = read_table()
    names = ID.findall(TABLE.read_text() + (FOLDER / "Features.def").read_text())
    modules = {
        name: corpus.linked_bitcode(program, profiled=True)
        for name, program in corpus.PROGRAMS.items()
        if not program.held_out
    }
    if args.extra:
        modules |= extra_programs.counted_modules()
    data = {name: read_branches(name, module) for name, module in modules.items()}

    def fit(programs: list[str]) -> tuple[list[float], list[boosting.Tree]]:
        branches = [branch for name in programs for branch in data[name]]
        log_odds = fit_heuristics(table, branches)
        examples = [
            boosting.Example(
                b.marks,
                first_log_odds(b, log_odds),
                b.counts[0] / sum(b.counts),
                b.weight,
            )
            for b in branches
            if b.has_features
        ]
        return log_odds, boosting.fit(examples, len(names))

    rates = {}
    for fold in range(FOLDS):
        left_out = list(data)[fold::FOLDS]
        log_odds, trees = fit([name for name in data if name not in left_out])
        for name in left_out:
            branches = [b for b in data[name] if b.is_branch and b.form == args.form]
            plain = [first_log_odds(branch, log_odds) for branch in branches]
            changes = boosting.predict(trees, [b.marks for b in branches], len(names))
            corrected = [
                score + change * branch.has_features
                for branch, score, change in zip(branches, plain, changes)
            ]
            rates[name] = [miss_rate(branches, plain), miss_rate(branches, corrected)]
    rates["mean"] = [sum(column) / len(data) for column in zip(*rates.values())]
    measure.print_table(
        ["Program", "Miss rate of the heuristics", "With the trees"],
        [[name, *(f"{rate:.1%}" for rate in row)] for name, row in rates.items()],
    )
    if args.write:
        log_odds, trees = fit(list(data))
        write_table(log_odds)
        (FOLDER / "BranchTrees.def").write_text(boosting.as_table(trees, names))
    return 0
