"""Build time, with the link, and run time under link-time optimisation.

    bench/run lto
    bench/run lto --kinds full --profile none
"""

import argparse
import functools
import tempfile
from pathlib import Path

from .. import corpus, figures, measure, targets, toolchain
from ..corpus import Program

LINK = "Link time"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    parser.add_argument(
        "--kinds", nargs="+", choices=["thin", "full"], default=["thin"]
    )
    parser.add_argument("--profile", choices=corpus.PROFILE_KINDS, default="frontend")
    measure.add_repetitions_argument(parser)


def measure_program(
    program: Program, kind: str, args: argparse.Namespace
) -> dict[str, float]:
    """rbc's figures as ratios to stock's."""
    measure.progress(f"Building {program.name} with -flto={kind}")
    common = [f"-flto={kind}", *corpus.profile_flags(program, args.profile)]
    flags = {
        "O0": ["-O0", *common],
        "stock": ["-O2", *common],
        "rbc": ["-O2", *common, *toolchain.rbc_flags()],
    }
    plugin = {"rbc": [f"-Wl,--load-pass-plugin={toolchain.plugin()}"]}
    with tempfile.TemporaryDirectory(prefix="rbc-build-") as folder:
        recipes = [
            corpus.Recipe(
                own,
                Path(folder, name),
                [*own, "-Wl,--threads=1", *plugin.get(name, [])],
            )
            for name, own in flags.items()
        ]
        builds = dict(zip(flags, corpus.build_in_turns(program, recipes)))
        jobs = {
            name: functools.partial(
                corpus.run, program, builds[name].executable, "test"
            )
            for name in ("stock", "rbc")
        }
        runs = measure.fastest(jobs, args.repetitions)
    whole = {name: b.seconds + b.link_seconds for name, b in builds.items()}
    return {
        figures.SPEED_UP: whole["stock"] / whole["rbc"],
        figures.OVER_O0: whole["rbc"] / whole["O0"],
        LINK: builds["rbc"].link_seconds / builds["stock"].link_seconds,
        figures.TEST: runs["rbc"] / runs["stock"],
        figures.OPTIMISER: figures.optimiser_share(whole, "rbc"),
    }


def run(args: argparse.Namespace) -> int:
    for kind in args.kinds:
        ratios = {
            program.name: measure_program(program, kind, args)
            for program in corpus.selected_programs(args)
        }
        print(f"\n## -flto={kind}, as ratios to stock\n")
        figures.print_programs(ratios)
        figures.print_summary({"rbc": ratios})
        if kind == "thin" and args.profile != "none":
            targets.print_verdicts({"rbc": ratios}, targets.THIN_LTO)
    return 0
