# Only a refit needs NumPy, and this lets the types check without it.
# mypy: no-warn-unused-ignores
"""Gradient-boosted trees for lib/StaticProfile/BranchTrees.cpp.

The trees see a branch from the side of each successor. Its correction, in log odds,
is what they say for the first less what they say for the second.
"""

import math
import textwrap
from dataclasses import dataclass
from typing import Any

import numpy as np  # type: ignore[import]

TREES, DEPTH = 48, 4
LEARNING_RATE = 0.15
# Holds a leaf near zero unless its branches weigh this much, of 1 for a program.
REGULARISATION = 0.05
# Each tree may use this share of the inputs, so that the trees differ.
INPUT_SHARE = 0.5

Marks = list[list[int]]


@dataclass(frozen=True)
class Example:
    marks: Marks
    log_odds: float  # of the first successor, before the trees
    share: float  # of the runs that took it
    weight: float


@dataclass(frozen=True)
class Tree:
    inputs: list[int]
    leaves: Any


def _inputs(branches: list[Marks], kinds: int) -> Any:
    """Indexed by input, and then by side and branch."""
    table = np.zeros((2 * kinds, 2, len(branches)), np.bool_)
    for number, marks in enumerate(branches):
        for side in 0, 1:
            table[[2 * mark + side for mark in marks[side]], 0, number] = True
    table[:, 1] = table[np.arange(2 * kinds) ^ 1, 0]
    return table.reshape(2 * kinds, -1)


def _correction(tree: Tree, table: Any) -> Any:
    node = np.zeros(table.shape[1], np.intp)
    for _ in range(DEPTH):
        node = 2 * node + 1 + table[np.array(tree.inputs)[node], np.arange(len(node))]
    first, second = tree.leaves[node - len(tree.inputs)].reshape(2, -1)
    return first - second


def _grow(table: Any, slopes: Any, curvatures: Any, allowed: Any) -> Tree:
    """Splits each node by the input that gains most in a Newton step."""
    rows = np.ascontiguousarray(table[allowed].T)
    values = np.stack([slopes, curvatures]).astype(np.float32)
    members, inputs = [np.arange(len(slopes))], []
    for node in range(2**DEPTH - 1):
        own = members[node]
        set_ = values[:, own] @ rows[own].astype(np.float32)
        clear = values[:, own].sum(axis=1, keepdims=True) - set_
        gains = sum(g**2 / (h + REGULARISATION) for g, h in (set_, clear))
        best = int(np.argmax(gains))
        inputs.append(int(allowed[best]))
        members += [own[~rows[own, best]], own[rows[own, best]]]
    del members[: len(inputs)]
    steps = [
        slopes[own].sum() / (curvatures[own].sum() + REGULARISATION) for own in members
    ]
    return Tree(inputs, LEARNING_RATE * np.array(steps))


def fit(examples: list[Example], kinds: int) -> list[Tree]:
    # Branches that look alike count as one.
    alike: dict[tuple[tuple[int, ...], ...], list[Example]] = {}
    for example in examples:
        alike.setdefault(tuple(map(tuple, example.marks)), []).append(example)
    groups = list(alike.values())
    table = _inputs([group[0].marks for group in groups], kinds)
    scores = np.array([group[0].log_odds for group in groups])
    weights = np.array([sum(each.weight for each in group) for group in groups])
    taken = np.array([sum(e.weight * e.share for e in group) for group in groups])

    random, trees = np.random.default_rng(0), []
    for _ in range(TREES):
        chances = 1 / (1 + np.exp(-scores))
        slopes = taken - weights * chances
        curvatures = weights * chances * (1 - chances)
        allowed = np.flatnonzero(random.random(len(table)) < INPUT_SHARE)
        both_slopes = np.concatenate([slopes, -slopes])
        trees.append(_grow(table, both_slopes, np.tile(curvatures, 2), allowed))
        scores += _correction(trees[-1], table)
    return trees


def predict(trees: list[Tree], branches: list[Marks], kinds: int) -> list[float]:
    table = _inputs([marks[:2] for marks in branches], kinds)
    return list(np.sum([_correction(tree, table) for tree in trees], axis=0))


def as_table(trees: list[Tree], names: list[str]) -> str:
    lines = ["// Written by `bench/run fit-heuristics --write`; see BranchTrees.cpp."]
    for tree in trees:
        inputs = (f"{('OWN', 'OTHER')[i % 2]}({names[i // 2]})" for i in tree.inputs)
        factors = (f"{math.exp(leaf):.3f}" for leaf in tree.leaves)
        text = f"{{{{{', '.join(inputs)}}}, {{{', '.join(factors)}}}}},"
        lines += textwrap.wrap(text, 80, subsequent_indent="  ")
    return "\n".join(lines) + "\n"
