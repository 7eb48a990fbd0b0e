"""Builds Debian's packages with rbc, compares each object, and runs their tests.

    bench/run compare-packages                    # by default and at level 0
    bench/run compare-packages --packages linux --rbc level=0

The status is 1 if a build or a test fails, or if an object differs from stock's.
"""

import argparse
import re
from dataclasses import dataclass, field
from pathlib import Path

from .. import debian, measure
from ..cache import cached
from ..differential import ASSETS, failures
from ..differential.recipes import PACKAGES, SLOW
from ..differential.recording import Recording, Summary
from ..measure import BenchError
from ..toolchain import Rbc, clang_version

# Debian's own, without -g.
FLAGS = (
    "-O2 -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection "
    "-fcf-protection"
)


@dataclass
class Outcome:
    tests_passed: int = 0
    compared: Summary = field(default_factory=Summary)
    error: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--packages",
        nargs="+",
        choices=PACKAGES,
        default=[name for name in PACKAGES if name not in SLOW],
        metavar="NAME",
        help=f"of %(choices)s (default: all but {', '.join(SLOW)})",
    )
    parser.add_argument(
        "--rbc",
        action="append",
        metavar="OPTIONS",
        help="one build's options; repeat it for more (default: '' and level=0)",
    )
    parser.add_argument(
        "--stock", action="store_true", help="only check that the recipes work"
    )
    failures.add_folder_argument(parser)
    Rbc.add_arguments(parser)


def shell(command: str, tree: Path, recording: Recording) -> str:
    env = {"CFLAGS": FLAGS, "CXXFLAGS": FLAGS, "ASSETS": str(ASSETS)}
    script = ["sh", "-c", f"({command}) >&2"]
    return measure.run(script, cwd=tree, env=env | recording.environment).stderr


def try_package(
    name: str, options: list[str] | None, args: argparse.Namespace
) -> Outcome:
    package, rbc, outcome = PACKAGES[name], Rbc.from_arguments(args), Outcome()
    debian.install(*package.needs)
    description = debian.source_package(name)
    key = (description.name, package.configure, FLAGS, clang_version())

    # A configured tree names its own path, so every build has the same one.
    def build(folder: Path) -> None:
        tree = folder / "tree"

        def configure(copy: Path) -> None:
            debian.unpack(description, tree)
            shell(package.configure, tree, Recording(folder, rbc, None))
            tree.rename(copy / "tree")

        configured = cached(f"{name}-configured", key, configure)
        measure.run(["cp", "-a", configured / "tree", tree])
        recording = Recording(folder, rbc, options)
        try:
            shell(package.build, tree, recording)
            said = shell(package.test, tree, recording)
            outcome.tests_passed = len(re.findall(package.passed, said, re.MULTILINE))
            if not outcome.tests_passed:
                raise BenchError(f"no test passed\n{said[-2000:]}")
        except BenchError as error:
            outcome.error = str(error)
        stock = cached(f"{name}-objects", key, lambda _: None)
        outcome.compared = recording.compare(stock, args.failures / name)
        if options is not None and not outcome.compared.objects:
            outcome.error = outcome.error or "the build did not use $CC or $CXX"

    cached(f"{name}-build", key, build, renew=True)
    return outcome


def run(args: argparse.Namespace) -> int:
    builds = [options.split() for options in args.rbc or ["", "level=0"]]
    rows, status = [], 0
    for name in args.packages:
        for options in [None] if args.stock else builds:
            label = "stock" if options is None else " ".join(options) or "default"
            outcome = try_package(name, options, args)
            if outcome.error:
                print(f"FAIL: {name}, {label}: {outcome.error}\n")
            compared = outcome.compared
            for folder in compared.saved:
                print(f"FAIL: {name}, {label}:\n{(folder / 'report.txt').read_text()}")
            counts = [outcome.tests_passed, compared.objects, len(compared.saved)]
            counts.append(len(compared.unexported))
            rows.append([name, label, *map(str, counts)])
            status |= bool(outcome.error or compared.saved)
    header = ["Package", "Options", "Tests passed", "Objects", "Objects that differ"]
    header.append("Inline functions not exported")
    measure.print_table(header, rows, labels=2)
    return status
