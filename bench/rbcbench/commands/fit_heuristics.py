"""Fits the probabilities of the branch heuristics to the corpus.

Dempster-Shafer's rule multiplies odds, so the fit is a logistic regression, held
near the table's starting values. Each program is then scored by a fit that left
it out, beside the starting values. The held-out programs are never fitted.
"""

import argparse
import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from .. import corpus, estimates
from ..corpus import Program
from ..toolchain import ROOT

TABLE = ROOT / "include/rbc/StaticProfile/Heuristics.def"
ROW = re.compile(r'^(FIXED|HEURISTIC)(\(\w+, "([-\w]+)", ([\d.]+))(, [\d.]+)?', re.M)

# A branch weighs its count to this power: a few branches make up most of a run,
# and would otherwise be all that the fit learns from.
COUNT_POWER = 0.3
# How hard a value is held to its start. Each program's branches weigh 1 in all.
STIFFNESS = 0.02
SWEEPS = 8

# A branch is the heuristics that mark each successor; its outcome, their weights.
Branch = tuple[frozenset[str], ...]
Outcomes = dict[Branch, list[float]]


@dataclass(frozen=True)
class Table:
    start: dict[str, float]  # log odds, in the file's order
    fixed: set[str]


def read_table() -> Table:
    rows = ROW.findall(TABLE.read_text())
    start = {row[2]: math.log(float(row[3]) / (1 - float(row[3]))) for row in rows}
    return Table(start, {row[2] for row in rows if row[0] == "FIXED"})


def write_table(log_odds: dict[str, float]) -> None:
    def update(row: re.Match[str]) -> str:
        probability = 1 / (1 + math.exp(-log_odds[row[3]]))
        return row[0] if row[1] == "FIXED" else f"{row[1]}{row[2]}, {probability:.2f}"

    TABLE.write_text(ROW.sub(update, TABLE.read_text()))


def merge(into: Outcomes, branch: Branch, weights: list[float]) -> None:
    before = into.get(branch, [0.0] * len(branch))
    into[branch] = [a + b for a, b in zip(before, weights)]


def outcomes(program: Program) -> Outcomes:
    result: Outcomes = {}
    for form in estimates.FORMS:
        module = estimates.counted_module(program, form)
        for ballot in estimates.ask(module, "-ballots"):
            scale = sum(count for count, _ in ballot) ** (COUNT_POWER - 1)
            branch = tuple(frozenset(marks) for _, marks in ballot)
            merge(result, branch, [count * scale for count, _ in ballot])
    total = sum(sum(weights) for weights in result.values())
    return {branch: [w / total for w in weights] for branch, weights in result.items()}


def fit(table: Table, programs: list[Outcomes]) -> dict[str, float]:
    """Takes Newton steps on one heuristic at a time."""
    data: Outcomes = {}
    for program in programs:
        for branch, weights in program.items():
            merge(data, branch, weights)

    log_odds = dict(table.start)
    # For each heuristic and branch: all odds, those it marks, and their weights.
    uses = defaultdict(list)
    for branch, weights in data.items():
        odds = [math.exp(sum(log_odds[name] for name in marks)) for marks in branch]
        for name, times in Counter(name for marks in branch for name in marks).items():
            if times < len(branch) and name not in table.fixed:
                marked = [i for i, marks in enumerate(branch) if name in marks]
                taken = sum(weights[i] for i in marked)
                uses[name].append((odds, marked, taken, sum(weights)))

    for name in sorted(uses) * SWEEPS:
        slope = STIFFNESS * (table.start[name] - log_odds[name])
        curvature = STIFFNESS
        for odds, marked, taken, total in uses[name]:
            chance = sum(odds[i] for i in marked) / sum(odds)
            slope += taken - total * chance
            curvature += total * chance * (1 - chance)
        step = max(-1.0, min(1.0, slope / curvature))
        log_odds[name] += step
        for odds, marked, _, _ in uses[name]:
            for i in marked:
                odds[i] *= math.exp(step)
    return log_odds


def score(program: Program, form: str, log_odds: dict[str, float]) -> object:
    odds = ",".join(str(math.exp(value)) for value in log_odds.values())
    module = estimates.counted_module(program, form)
    return estimates.ask(module, "-score", f"-odds={odds}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--form", choices=estimates.FORMS, default=estimates.FORMS[0])
    parser.add_argument("--write", action="store_true", help=f"update {TABLE.name}")


def run(args: argparse.Namespace) -> int:
    table = read_table()
    programs = corpus.SMALL_CORPUS.values()
    data = {p.name: outcomes(p) for p in programs if not p.held_out}
    started, fitted = {}, {}
    for name in data:
        program = corpus.PROGRAMS[name]
        others = [branches for other, branches in data.items() if other != name]
        started[name] = score(program, args.form, table.start)
        fitted[name] = score(program, args.form, fit(table, others))
    print("With the starting values:\n")
    estimates.print_scores(started)
    print("Fitted to the other programs:\n")
    estimates.print_scores(fitted)
    if args.write:
        write_table(fit(table, list(data.values())))
    return 0
