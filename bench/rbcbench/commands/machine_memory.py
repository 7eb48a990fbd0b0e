"""Measures rbc-sim's peak memory against the length of a run.

The program's own data has a fixed size, so any growth is the simulator's.
"""

import argparse
import tempfile
from pathlib import Path

from .. import measure
from ..machines import PREDICATED, Kernels, field_flags

REPEATS = (100, 1000, 10000)
MAX_GROWTH = 1.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repeats", type=measure.positive, nargs="+", default=REPEATS)


def run(args: argparse.Namespace) -> int:
    flags = field_flags([PREDICATED, "pipelining=modulo"])
    with tempfile.TemporaryDirectory(prefix="rbc-sim-") as scratch:
        kernels = Kernels("branchy", Path(scratch))
        runs = [kernels.run(8, flags, repeats) for repeats in args.repeats]
    peaks = [result.peak_bytes for result, _ in runs]
    rows = [
        [str(repeats), f"{sum(cycles.values()) / 1e6:.1f}", f"{peak / 2**20:.1f}"]
        for repeats, (_, cycles), peak in zip(args.repeats, runs, peaks)
    ]
    measure.print_table(["repeats", "million cycles in kernels", "peak MiB"], rows)
    verdict = "met" if max(peaks) <= MAX_GROWTH * peaks[0] else "MISSED"
    print(f"Target: at most {MAX_GROWTH - 1:.0%} more than the first, {verdict}")
    return 0
