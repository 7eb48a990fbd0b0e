"""Tries a failure that `differential` saved again, or reduces it.

The status is 1 while it still fails.
"""

import argparse
from pathlib import Path

from .. import measure
from ..differential import failures
from ..differential.verdict import Unusable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--source", type=Path, help="try this file instead")
    action.add_argument(
        "--reduce", type=measure.positive, metavar="SECONDS", help="reduce it first"
    )
    action.add_argument(
        "--interesting",
        type=Path,
        metavar="FILE",
        help="for reducers: the status is 0 if FILE is valid and fails the same way",
    )


def run(args: argparse.Namespace) -> int:
    case = failures.Case.load(args.folder)
    if args.interesting:
        return 0 if case.still_shows(args.interesting) else 1
    source = args.source or args.folder / failures.GENERATORS[case.generator].source
    if args.reduce:
        source = failures.reduce(args.folder, args.reduce)
    try:
        failure = case.replay(source)
    except Unusable:
        raise measure.BenchError(f"{source}: fails with stock too") from None
    if failure:
        print(f"{source} {failure.symptom}:\n{failure.details}")
        return 1
    print(f"{source} passes.")
    return 0
