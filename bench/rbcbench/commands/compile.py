"""Compile time, memory, code size and run time of rbc beside stock clang.

    bench/run compile
    bench/run compile --profiles frontend --configs rbc --reuse-baselines \\
        --rbc '' --rbc 'budget=30% policy=pivot'
"""

import argparse
import functools
import json
import shlex
import tempfile
from collections.abc import Mapping
from pathlib import Path

from .. import comparison, corpus, measure, targets, toolchain
from ..comparison import BASELINES
from ..corpus import ProfileKind, Program

# A build's measurements, or their ratios to stock's, by the name of the figure.
Figures = dict[str, float]
# For each program, the figures of each configuration.
Results = Mapping[Program, Mapping[str, Figures]]

BUILD, SIZE = "whole build", "code size"
RUNS = {"test": targets.TEST, "stranger": targets.STRANGER}
# Each figure's column: its heading, and the unit and digits it is printed with.
COLUMNS = {
    targets.SAVING: ("optimiser s", 1, 2),
    BUILD: ("build s", 1, 2),
    targets.MEMORY: ("peak MB", 1e6, 0),
    SIZE: ("code kB", 1e3, 0),
    targets.TEST: ("test s", 1, 3),
    targets.STRANGER: ("stranger s", 1, 3),
}
PROFILE_TITLES = {"frontend": "Front-end", "ir": "IR", "none": "No"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    comparison.add_build_arguments(parser)
    kinds, configs = corpus.PROFILE_KINDS, [*BASELINES, "rbc"]
    parser.add_argument("--profiles", nargs="+", choices=kinds, default=kinds)
    parser.add_argument(
        "--configs",
        nargs="+",
        choices=configs,
        default=configs,
        help="stock is always shown",
    )
    parser.add_argument(
        "--rbc",
        action="append",
        metavar="OPTIONS",
        help="a variant of rbc, such as 'budget=30%% -fno-pic'; repeat it for more",
    )
    parser.add_argument("--workloads", nargs="+", choices=RUNS, default=list(RUNS))
    parser.add_argument(
        "--no-run",
        action="store_const",
        const=[],
        dest="workloads",
        help="only compile",
    )
    measure.add_repetitions_argument(parser)
    parser.add_argument("--json", type=Path, help="also write the measurements here")


def configurations(
    profile: ProfileKind, args: argparse.Namespace
) -> dict[str, list[str]]:
    shown = {"stock", *args.configs} - ({"knob"} if profile == "none" else set())
    flags = {name: own for name, own in BASELINES.items() if name in shown}
    if "rbc" in shown:
        for options in args.rbc or [""]:
            rbc = toolchain.rbc_flags(*shlex.split(options))
            flags[f"rbc {options}".strip()] = ["-O2", *rbc]
    return flags


def measure_program(
    program: Program, profile: ProfileKind, args: argparse.Namespace
) -> dict[str, Figures]:
    shown = configurations(profile, args)
    with tempfile.TemporaryDirectory(prefix="rbc-build-") as folder:
        builds = comparison.build_all(program, profile, shown, Path(folder), args)
        figures: dict[str, Figures] = {
            name: {
                targets.SAVING: comparison.optimiser_seconds(builds, name),
                BUILD: builds[name].seconds,
                targets.MEMORY: builds[name].peak_bytes,
                SIZE: builds[name].text_bytes,
            }
            for name in shown
        }
        for workload in args.workloads:
            jobs = {
                name: functools.partial(
                    corpus.run, program, builds[name].executable, workload
                )
                for name in shown
            }
            for name, seconds in measure.fastest(jobs, args.repetitions).items():
                figures[name][RUNS[workload]] = seconds
    return figures


def ratios(figures: Mapping[str, Figures], name: str) -> Figures:
    """A build's figures over stock's; for optimiser time, stock's over the build's."""
    own, stock = figures[name], figures["stock"]
    result = {figure: own[figure] / stock[figure] for figure in own}
    share = result.pop(targets.SAVING)
    if name != "O0":
        result[targets.SAVING] = targets.saving(share)
    return result


def ratio_cell(values: Figures, figure: str) -> str:
    if figure not in values:
        return "-"
    return f"{values[figure]:.2f}" + ("x less" if figure == targets.SAVING else "")


def print_programs(results: Results, columns: list[str]) -> None:
    rows = []
    for program, figures in results.items():
        for name, own in figures.items():
            row, relative = [program.name, name], ratios(figures, name)
            for figure in columns:
                _, unit, digits = COLUMNS[figure]
                cell = f"{own[figure] / unit:.{digits}f}"
                if name != "stock" and figure in relative:
                    cell += f" ({ratio_cell(relative, figure)})"
                row.append(cell)
            rows.append(row)
    headings = [COLUMNS[figure][0] for figure in columns]
    measure.print_table(["program", "build", *headings], rows, labels=2)


def summarise(results: Results, name: str) -> Figures:
    """Geometric means of a configuration's ratios, and the worst test run."""
    each = {program: ratios(figures, name) for program, figures in results.items()}
    summary = {
        figure: measure.geomean(own[figure] for own in each.values())
        for figure in next(iter(each.values()))
    }
    cxx = [own for program, own in each.items() if program.cxx]
    if cxx and targets.SAVING in summary:
        summary[targets.CXX_SAVING] = measure.geomean(r[targets.SAVING] for r in cxx)
    if targets.TEST in summary:
        summary[targets.WORST_TEST] = max(r[targets.TEST] for r in each.values())
    return summary


def print_summary(results: Results, profile: ProfileKind, columns: list[str]) -> None:
    summaries = {
        name: summarise(results, name) for name in next(iter(results.values()))
    }
    print(f"Geometric means of the ratios to stock, {len(results)} programs:\n")
    measure.print_table(
        ["build", *columns],
        (
            [name, *(ratio_cell(summary, figure) for figure in columns)]
            for name, summary in summaries.items()
        ),
    )
    verdicts = [
        [
            name,
            target.figure,
            f"{value:.3f}",
            target.verdict(value, target.required),
            target.verdict(value, target.goal),
        ]
        for name, summary in summaries.items()
        for target in targets.TARGETS[profile]
        if name not in BASELINES and (value := summary.get(target.figure))
    ]
    if verdicts:
        header = ["build", "figure", "measured", "required", "goal"]
        measure.print_table(header, verdicts, labels=2)


def run(args: argparse.Namespace) -> int:
    programs = corpus.selected_programs(args)
    skipped = [figure for name, figure in RUNS.items() if name not in args.workloads]
    columns = [figure for figure in COLUMNS if figure not in skipped]
    records = []
    for profile in args.profiles:
        for held_out in sorted({program.held_out for program in programs}):
            results = {
                program: measure_program(program, profile, args)
                for program in programs
                if program.held_out == held_out
            }
            apart = ", held-out programs" if held_out else ""
            print(f"\n## {PROFILE_TITLES[profile]} profile{apart}\n")
            print_programs(results, columns)
            if len(results) > 1:
                print_summary(results, profile, columns)
            records += [
                {"profile": profile, "program": program.name, "build": name}
                | {COLUMNS[f][0]: value / COLUMNS[f][1] for f, value in own.items()}
                for program, figures in results.items()
                for name, own in figures.items()
            ]
    if args.json:
        args.json.write_text(json.dumps(records, indent=1) + "\n")
    return 0
