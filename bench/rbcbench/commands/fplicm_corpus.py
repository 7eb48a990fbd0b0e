"""Measures what frequent-path LICM, added alone to stock, does to the corpus.

Counts the loops that it changes, and compares run time on the test input and code
size with stock's. Both builds use the front-end profile. The pass's own time, with
the analyses and clean-up that it asks for, is a share of stock's optimiser time.
"""

import argparse
import functools
import json
import tempfile
from pathlib import Path

from .. import comparison, corpus, measure
from ..corpus import Program
from ..toolchain import rbc_flags

MAX_SLOWDOWN = 1.01
MAX_TIME_SHARE = 0.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    comparison.add_build_arguments(parser)
    measure.add_repetitions_argument(parser, default=9)


def pass_seconds(folder: Path) -> float:
    """Sums the pass's time over the -ftime-trace files under a folder."""
    events = (
        event
        for trace in folder.rglob("*.json")
        for event in json.loads(trace.read_text())["traceEvents"]
    )
    name = "Total rbc::FrequentPathLICMPass"
    microseconds = [event["dur"] for event in events if event["name"] == name]
    if not microseconds:
        raise measure.BenchError(f"{folder}: no trace shows that the pass ran")
    return float(sum(microseconds)) / 1e6


def compare(
    program: Program, folder: Path, args: argparse.Namespace
) -> tuple[list[str], bool]:
    """The program's row of the table, and whether it meets the goals."""
    flags = ["-O2", *rbc_flags("only=fplicm"), "-Rpass=fplicm", "-ftime-trace"]
    builds = comparison.build_all(program, "frontend", {"fplicm": flags}, folder, args)
    stock, ours = builds["stock"], builds["fplicm"]
    loops = sum(file.stderr.count("remark: loop ") for file in ours.files.values())
    share = pass_seconds(folder) / comparison.optimiser_seconds(builds, "stock")

    slowdown, verdict = 1.0, "same executable"
    if ours.executable.read_bytes() != stock.executable.read_bytes():
        jobs = {
            path: functools.partial(corpus.run, program, path, "test")
            for path in (stock.executable, ours.executable)
        }
        seconds = measure.fastest(jobs, args.repetitions)
        slowdown = seconds[ours.executable] / seconds[stock.executable]
        verdict = f"{slowdown:.3f}"
    growth = ours.text_bytes / stock.text_bytes
    row = [program.name, str(loops), verdict, f"{growth:.3f}", f"{share:.2%}"]
    return row, slowdown <= MAX_SLOWDOWN and share < MAX_TIME_SHARE


def run(args: argparse.Namespace) -> int:
    results = []
    for program in corpus.selected_programs(args):
        with tempfile.TemporaryDirectory(prefix="rbc-fplicm-") as scratch:
            results.append(compare(program, Path(scratch), args))
    header = ["Program", "Loops changed", "Run time", "Code size", "Pass's time"]
    measure.print_table(header, [row for row, _ in results])
    met = all(good for _, good in results)
    print(f"Goals: {'met' if met else 'missed'}")
    return 0 if met else 1
