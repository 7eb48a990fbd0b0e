"""The time that loading the plugin adds to the compile of an empty file."""

import argparse
import os
import statistics

from .. import measure, toolchain

MAX_MILLISECONDS = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    measure.add_repetitions_argument(parser, default=100)


def run(args: argparse.Namespace) -> int:
    def milliseconds(*flags: str) -> float:
        empty = ["-O2", "-c", "-x", "c", os.devnull, "-o", os.devnull]
        return 1000 * measure.run([toolchain.llvm("clang"), *flags, *empty]).seconds

    rbc = toolchain.rbc_flags()
    pairs = [(milliseconds(), milliseconds(*rbc)) for _ in range(args.repetitions)]
    print(
        f"Medians: stock takes {statistics.median(a for a, _ in pairs):.1f} ms, and "
        f"rbc adds {statistics.median(b - a for a, b in pairs):.2f} ms "
        f"(required: at most {MAX_MILLISECONDS})."
    )
    return 0
