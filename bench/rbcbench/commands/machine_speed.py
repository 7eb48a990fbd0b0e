"""Times rbc-sim beside Cachegrind, each with its caches and branch predictor.

Cachegrind gets a finished executable and rbc-sim optimised bitcode, so the time
of rbc-sim includes scheduling the program and translating it for the host.
"""

import argparse

from .. import corpus, debian, measure
from ..machines import WIDTHS, Simulator, add_field_argument, field_flags, run_workload

CACHEGRIND = (
    "valgrind -q --tool=cachegrind --cache-sim=yes --branch-sim=yes "
    "--cachegrind-out-file={}"
).split()
TARGET = 2.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--width", type=int, choices=WIDTHS, default=8)
    add("--level", type=int, choices=range(7), default=6)
    add("--runs", type=measure.positive, metavar="N", help="only a workload's first N")
    add_field_argument(parser)
    corpus.add_program_arguments(parser)


def run(args: argparse.Namespace) -> int:
    debian.install("valgrind")
    rows, whole, steady = [], [], []
    for program in corpus.selected_programs(args):
        simulator = Simulator(program, args.runs)
        own = simulator.run(args.width, args.level, field_flags(args.set))
        peer = run_workload(program, [*CACHEGRIND, simulator.stock], args.runs)
        # A run with nothing to do shows Cachegrind's own start-up.
        idle = run_workload(program, [*CACHEGRIND, "true"], args.runs)
        whole.append(peer.seconds / own.seconds)
        steady.append((peer.seconds - idle.seconds) / own.running)
        rows.append(
            [
                program.name,
                f"{peer.seconds:.1f}",
                f"{own.seconds:.1f}",
                f"{own.seconds - own.running:.1f}",
                f"{own.instructions / own.running / 1e6:.0f}",
                f"{own.peak_bytes / 2**20:.0f}",
                f"{whole[-1]:.2f}",
                f"{steady[-1]:.2f}",
            ]
        )
    means = [measure.geomean(whole), measure.geomean(steady)]
    rows.append(["geometric mean", *[""] * 5, *(f"{mean:.2f}" for mean in means)])
    header = ["program", "Cachegrind, s", "rbc-sim, s", "its start-up, s"]
    header += ["M instr/s", "peak MiB", "speed-up", "without start-ups"]
    measure.print_table(header, rows)
    verdict = "met" if means[1] >= TARGET else "MISSED"
    print(f"Target: {TARGET:.2f} without start-ups, {verdict}")
    return 0
