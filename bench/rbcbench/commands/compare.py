"""Compares rbc's objects with stock's, for one command line or for a whole build.

    bench/run compare --rbc level=0 -- -fPIC -Iinclude lib.c
    bench/run compare --build 'make clean && make CC="$CC" CXX="$CXX"'

The status is 1 if there is a finding. See docs/differential-tests.md.
"""

import argparse
import tempfile
from pathlib import Path

from .. import measure
from ..differential import failures
from ..differential.recording import Recording, compiles_in
from ..measure import BenchError
from ..toolchain import Rbc


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("arguments", nargs="*", metavar="ARGUMENT", help="clang's flags and sources")
    add("--build", metavar="COMMAND", help="a shell command that uses $CC and $CXX")
    add("--rbc", default="", metavar="OPTIONS", help="such as 'level=0'")
    failures.add_folder_argument(parser)
    Rbc.add_arguments(parser)


def compare_files(args: argparse.Namespace, rbc: Rbc, scratch: Path) -> tuple[int, int]:
    compiles = compiles_in(Path.cwd(), "clang", args.arguments)
    differing = 0
    for index, job in enumerate(compiles):
        stock = job.run(job.stock, scratch / f"stock-{index}.o")
        ours = job.run(rbc.clang(*args.rbc.split()), scratch / f"rbc-{index}.o")
        findings = job.compare(stock, ours).findings
        for finding in findings:
            print(f"{job.source}: {finding}")
        differing += bool(findings)
    return len(compiles), differing


def compare_build(args: argparse.Namespace, rbc: Rbc, scratch: Path) -> tuple[int, int]:
    recording = Recording(scratch, rbc, args.rbc.split())
    measure.run(["sh", "-c", args.build], env=recording.environment)
    summary = recording.compare(scratch, args.failures)
    for folder in summary.saved:
        print((folder / "report.txt").read_text())
    return summary.objects, len(summary.saved)


def run(args: argparse.Namespace) -> int:
    if bool(args.build) == bool(args.arguments):
        raise BenchError("give either --build, or clang's arguments after --")
    compare = compare_build if args.build else compare_files
    with tempfile.TemporaryDirectory(prefix="rbc-compare-") as scratch:
        count, differing = compare(args, Rbc.from_arguments(args), Path(scratch))
    if not count:
        raise BenchError("no C or C++ file was compiled to an object")
    print(f"{differing} of {count} objects differ from stock's.")
    return 1 if differing else 0
