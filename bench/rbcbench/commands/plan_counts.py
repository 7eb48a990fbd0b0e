"""Compares a build from a profile with a build from only the plans that it wrote."""

import argparse
import tempfile
from pathlib import Path

from .. import corpus, measure
from ..program import Program
from ..toolchain import rbc_flags


def compare(
    program: Program, kind: corpus.ProfileKind, repetitions: int, scratch: Path
) -> list[str]:
    plans, first, second = f"{scratch}/plans/", scratch / "first", scratch / "second"
    profile = corpus.profile_flags(program, kind)
    profiled = corpus.build(
        program, ["-O2", *profile, *rbc_flags(f"write-plan={plans}")], first
    )
    planned = corpus.build(program, ["-O2", *rbc_flags(f"plan={plans}")], second)
    same = [
        file.read_bytes() == (second / file.name).read_bytes()
        for file in first.glob("*.o")
    ]
    seconds = measure.fastest(
        {
            "profiled": lambda: corpus.run(program, profiled.executable, "test"),
            "planned": lambda: corpus.run(program, planned.executable, "test"),
        },
        repetitions,
    )
    return [
        program.name,
        kind,
        f"{sum(same)} of {len(same)}",
        f"{planned.seconds / profiled.seconds:.2f}",
        f"{seconds['planned'] / seconds['profiled']:.2f}",
    ]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    kinds = list(corpus.USE_FLAG)
    parser.add_argument("--profiles", nargs="+", choices=kinds, default=kinds)
    measure.add_repetitions_argument(parser, default=3)


def run(args: argparse.Namespace) -> int:
    rows = []
    for program in corpus.selected_programs(args):
        for kind in args.profiles:
            with tempfile.TemporaryDirectory(prefix="rbc-plan-counts-") as scratch:
                rows.append(compare(program, kind, args.repetitions, Path(scratch)))
    header = ["Program", "Profile", "Equal objects", "Build time", "Run time"]
    measure.print_table(header, rows, labels=2)
    return 0
