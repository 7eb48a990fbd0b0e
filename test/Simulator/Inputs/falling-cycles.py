"""Checks a sweep over the levels, and one over policies and then budgets."""

import csv
import itertools
import sys


def read(path: str) -> list[dict[str, str]]:
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def check(rows: list[dict[str, str]], last: int) -> None:
    cycles = [int(row["cycles"]) for row in rows]
    for earlier, later in itertools.combinations(cycles, 2):
        assert later <= 1.02 * earlier, cycles
    assert cycles[-1] == last < 0.8 * cycles[0], cycles


levels, budgets = map(read, sys.argv[1:])
highest = int(levels[-1]["cycles"])
check(levels, highest)
for policy in ("predictive", "pivot"):
    check([row for row in budgets if row["rbc-policy"] == policy], highest)
