"""Times rbc-sim beside Cachegrind, each with its caches and branch predictor.

Cachegrind gets a finished executable and rbc-sim optimised bitcode, so the time
of rbc-sim includes scheduling the program and translating it for the host.
"""

import argparse
import dataclasses

from .. import corpus, debian, measure
from ..machines import (
    ALL_PARTS,
    WIDTHS,
    Simulator,
    add_field_argument,
    add_workload_arguments,
    field_flags,
    run_workload,
)

CACHEGRIND = (
    "valgrind -q --tool=cachegrind --cache-sim=yes --branch-sim=yes "
    "--cachegrind-out-file={}"
).split()
# Without start-ups: for a shipped machine, and with ALL_PARTS.
TARGETS = (3.5, 2.0)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--width", type=int, choices=WIDTHS, default=4)
    add("--level", type=int, choices=range(7), default=6)
    add_field_argument(parser)
    add_workload_arguments(parser)


def run(args: argparse.Namespace) -> int:
    debian.install("valgrind")
    rows, gains = [], []
    for program in corpus.selected_programs(args):
        simulator = Simulator(program, args.runs, args.short)
        own, detailed = (
            simulator.run(args.width, args.level, field_flags(fields + args.set))
            for fields in ([], ALL_PARTS)
        )
        peer = run_workload(
            program, [*CACHEGRIND, simulator.stock], args.runs, args.short
        )
        # A run with nothing to do shows Cachegrind's own start-up.
        idle = run_workload(
            dataclasses.replace(program, statuses=(0,)),
            [*CACHEGRIND, "true"],
            args.runs,
            args.short,
        )
        steady = peer.seconds - idle.seconds
        whole = peer.seconds / own.seconds
        gains.append([whole, steady / own.running, steady / detailed.running])
        rows.append(
            [
                program.name,
                f"{peer.seconds:.1f}",
                f"{own.seconds:.1f}",
                f"{own.seconds - own.running:.1f}",
                f"{own.instructions / own.running / 1e6:.0f}",
                f"{own.peak_bytes / 2**20:.0f}",
                *(f"{gain:.2f}" for gain in gains[-1]),
            ]
        )
    means = [measure.geomean(column) for column in zip(*gains)]
    rows.append(["geometric mean", *[""] * 5, *(f"{mean:.2f}" for mean in means)])
    header = ["program", "Cachegrind, s", "rbc-sim, s", "its start-up, s", "M instr/s"]
    header += ["peak MiB", "speed-up", "without start-ups", "and with all parts"]
    measure.print_table(header, rows)
    for what, mean, target in zip(header[-2:], means[1:], TARGETS):
        print(f"Target {what}: {target:.2f}, {'met' if mean >= target else 'MISSED'}")
    return 0
