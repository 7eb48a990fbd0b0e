"""Lists the hot functions that execute more instructions with rbc than with stock.

Both builds run the short input under callgrind. They inline differently, so a
function is compared only if both call it equally often. The instructions of every
other function are charged to its callers.

    bench/run hot-functions --programs lua json --profile none
    bench/run hot-functions --kernels lambdas
"""

import argparse
import functools
import math
import re
from collections import Counter
from dataclasses import dataclass

from .. import callgrind, comparison, corpus, measure
from ..callgrind import CallGraph
from ..corpus import Program
from ..kernels import KERNELS
from ..toolchain import llvm

# How far the two builds' counts of calls to a function may differ.
CALL_TOLERANCE = 0.01
NAME_WIDTH = 60


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser, full=True)
    add = parser.add_argument
    add(
        "--kernels",
        nargs="+",
        choices=KERNELS,
        metavar="NAME",
        help="take these kernels instead of programs",
    )
    add("--profile", choices=corpus.PROFILES, default="frontend")
    add(
        "--hot",
        type=float,
        default=1,
        metavar="PERCENT",
        help="the least share of either build's run that is hot (default: 1)",
    )
    add(
        "--worse",
        type=float,
        default=5,
        metavar="PERCENT",
        help="list functions that are worse by more than this (default: 5)",
    )
    comparison.add_rbc_argument(parser)
    measure.add_jobs_argument(parser)


def comparable(stock: CallGraph, rbc: CallGraph) -> set[str]:
    return {
        name
        for name in stock.keys() & rbc.keys()
        if math.isclose(stock[name].calls, rbc[name].calls, rel_tol=CALL_TOLERANCE)
    }


def charge_to_callers(graph: CallGraph, kept: set[str]) -> dict[str, Counter[str]]:
    """Each kept function's instructions, by the function in which they ran.

    The other functions are removed one at a time. The callers of one share its
    instructions and its calls, in proportion to the work that they made it do.
    """
    costs = {name: Counter({name: own.instructions}) for name, own in graph.items()}
    callers = {name: +own.callers for name, own in graph.items()}
    for name in sorted(graph.keys() - kept):
        del callers[name][name]
        weights, total = callers[name], callers[name].total()
        if not total:
            continue
        del callers[name]
        for origin, count in costs.pop(name).items():
            for caller, weight in weights.items():
                costs[caller][origin] += count * weight // total
        for others in callers.values():
            if through := others.pop(name, 0):
                others.update({c: through * w // total for c, w in weights.items()})
    return costs


@dataclass(frozen=True)
class Function:
    name: str
    stock: int
    rbc: int
    # The function charged to this one that adds the most to rbc's count, if any.
    callee: str


@dataclass(frozen=True)
class Comparison:
    stock: int
    rbc: int
    hot: list[Function]


def compare(args: argparse.Namespace, program: Program) -> Comparison:
    measure.progress(f"Counting {program.name}")
    with comparison.stock_and_rbc(program, args.profile, args) as (stock, rbc):
        graphs = (
            callgrind.count(program, stock, keep=True),
            callgrind.count(program, rbc),
        )
    kept = comparable(*graphs)
    before, after = (charge_to_callers(graph, kept) for graph in graphs)
    totals = [callgrind.total(graph) for graph in graphs]
    hot = []
    for name in sorted(kept):
        counts = before[name].total(), after[name].total()
        if any(100 * count >= args.hot * total for count, total in zip(counts, totals)):
            added = after[name] - before[name]
            del added[name]
            callee = max(added, key=added.__getitem__, default="")
            hot.append(Function(name, *counts, callee))
    hot.sort(key=lambda function: function.stock - function.rbc)
    return Comparison(totals[0], totals[1], hot)


def readable(symbol: str) -> str:
    """A C++ name without its parameters, cut to fit in a table."""
    if not symbol:
        return ""
    name = measure.run([llvm("llvm-cxxfilt"), "--no-params", symbol]).stdout.strip()
    # Template arguments go from the inside out, as they can be pages long.
    while (shorter := re.sub(r"(?<=\w)(?<!operator)<[^<>]*>", "", name)) != name:
        name = shorter
    return f"`{name[-NAME_WIDTH:]}`".replace("|", "\\|")


def run(args: argparse.Namespace) -> int:
    kernels = [KERNELS[name] for name in args.kernels or []]
    programs = kernels or corpus.selected_programs(args)
    results = measure.in_parallel(functools.partial(compare, args), programs, args.jobs)
    functions, summary = [], []
    for program, result in results.items():
        worse = [f for f in result.hot if f.rbc > f.stock * (1 + args.worse / 100)]
        functions += [
            [
                program.name,
                readable(function.name),
                readable(function.callee),
                f"{function.stock / result.stock:.1%}",
                f"{function.rbc / max(function.stock, 1):.2f}",
                f"{(function.rbc - function.stock) / result.stock:.1%}",
            ]
            for function in worse
        ]
        counts = [str(len(result.hot)), str(len(worse))]
        summary.append([program.name, *counts, f"{result.rbc / result.stock:.3f}"])
    print(f"\n## Hot functions that are over {args.worse:g}% worse than stock's\n")
    header = ["Program", "Function", "Callee that adds most", "Share of stock's run"]
    measure.print_table([*header, "Ratio", "Added to the run"], functions, labels=3)
    header = ["Program", "Hot functions", "Worse", "Instructions over stock's"]
    measure.print_table(header, summary)
    return 0
