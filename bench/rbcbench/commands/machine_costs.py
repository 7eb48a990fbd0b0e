"""Measures what the machine's back end costs at each level.

The last row is the table `Scheduling` in lib/CompileTimeManager/CostModel.cpp.
What `--set predication=full` or `--set pipelining=modulo` adds to it gives the
rates that follow that table.
"""

import argparse
import json
import tempfile
from pathlib import Path

from .. import corpus, measure
from ..machines import add_field_argument, field_flags
from ..measure import Command
from ..program import Program
from ..toolchain import built

LEVELS = range(7)
STOPPED = 124


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--levels", type=int, nargs="+", choices=LEVELS, default=LEVELS)
    add_field_argument(parser)
    corpus.add_program_arguments(parser)


def microseconds(
    program: Program, level: int, fields: list[str], folder: Path
) -> float:
    """For each instruction that the plan has counted."""
    plan, statistics = folder / "plan.json", folder / "statistics.json"
    command: Command = [built("bin/rbc-sim"), f"-rbc-level={level}", "-max-cycles=1"]
    command = [*command, f"-rbc-write-plan={plan}", f"-stats-file={statistics}"]
    command = [*command, *field_flags(fields)]
    result = measure.run([*command, corpus.linked_bitcode(program, True)], check=False)
    if result.status != STOPPED:
        raise measure.BenchError(f"{program.name}: {result.stderr}")
    regions = json.loads(plan.read_text())["modules"][0]["regions"]
    size = sum(r["size"]["instructions"] + r["size"]["locals"] for r in regions)
    seconds = json.loads(statistics.read_text())["host_seconds"]["scheduling"]
    return float(1e6 * seconds / size)


def run(args: argparse.Namespace) -> int:
    rates = {}
    with tempfile.TemporaryDirectory(prefix="rbc-sim-") as scratch:
        for program in corpus.selected_programs(args):
            rates[program.name] = [
                microseconds(program, level, args.set, Path(scratch))
                for level in args.levels
            ]
    rates["geometric mean"] = [measure.geomean(at) for at in zip(*rates.values())]
    print("Microseconds for each instruction.\n")
    rows = [[name, *(f"{rate:.1f}" for rate in row)] for name, row in rates.items()]
    measure.print_table(["program", *(f"level {n}" for n in args.levels)], rows)
    return 0
