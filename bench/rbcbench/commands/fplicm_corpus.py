"""Measures what frequent-path LICM, added alone to stock, does to the corpus.

Counts the loops that it changes, and compares run time on the test input, code size
and the pass's own time with stock's. Both builds use the front-end profile.
"""

import argparse
import functools
import re
from pathlib import Path

from .. import corpus, measure
from ..cache import cached, content_digest
from ..corpus import Program
from ..toolchain import plugin, rbc_flags, text_bytes

MAX_SLOWDOWN = 1.01
MAX_TIME_SHARE = 0.02


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    parser.add_argument("--repetitions", type=int, default=9)


def build(program: Program, flags: list[str], key: str = "") -> tuple[Path, float, str]:
    """The executable, the seconds that it took to compile, and what clang said."""

    def make(folder: Path) -> None:
        result = corpus.build(program, flags, folder)
        (folder / "seconds").write_text(str(result.seconds))
        (folder / "log").write_text("".join(f.stderr for f in result.files.values()))

    name = f"{program.name}-fplicm"
    folder = cached(name, (corpus.build_key(program), flags, key), make)
    seconds = float((folder / "seconds").read_text())
    return folder / program.name, seconds, (folder / "log").read_text()


def pass_seconds(log: str) -> float:
    """Sums the pass's wall time, with its clean-up, from -ftime-report."""
    line = r"([\d.]+) \([^)]*\) +\S[^()\n]*(?:\(anonymous namespace\)::)?StockPass$"
    return sum(map(float, re.findall(line, log, re.M)))


def run(args: argparse.Namespace) -> int:
    rows, met = [], True
    for program in corpus.selected_programs(args):
        flags = ["-O2", *corpus.profile_flags(program, "frontend")]
        stock, stock_seconds, _ = build(program, flags)
        _, unoptimised_seconds, _ = build(program, ["-O0"])
        flags += [*rbc_flags("only=fplicm"), "-Rpass=fplicm", "-ftime-report"]
        ours, _, log = build(program, flags, content_digest(plugin()))

        jobs = {
            executable: functools.partial(corpus.run, program, executable, "test")
            for executable in (stock, ours)
        }
        seconds = measure.fastest(jobs, args.repetitions)
        slowdown = seconds[ours] / seconds[stock]
        share = pass_seconds(log) / (stock_seconds - unoptimised_seconds)
        growth = text_bytes(ours) / text_bytes(stock)
        met &= slowdown <= MAX_SLOWDOWN and share < MAX_TIME_SHARE
        loops = str(log.count("remark: loop "))
        rows.append(
            [program.name, loops, f"{slowdown:.3f}", f"{growth:.3f}", f"{share:.2%}"]
        )
    header = ["Program", "Loops changed", "Run time", "Code size", "Optimiser time"]
    measure.print_table(header, rows)
    print(f"Goals: {'met' if met else 'missed'}")
    return 0 if met else 1
