"""Build time, with the link, and run time under link-time optimisation.

    bench/run lto
    bench/run lto --kinds full --profile none
"""

import argparse
import functools
import tempfile
from pathlib import Path

from .. import corpus, measure, targets, toolchain
from ..corpus import Program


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
    share = (whole["rbc"] - whole["O0"]) / (whole["stock"] - whole["O0"])
    return {
        targets.SAVING: targets.saving(share),
        "whole build": whole["rbc"] / whole["stock"],
        "link": builds["rbc"].link_seconds / builds["stock"].link_seconds,
        targets.TEST: runs["rbc"] / runs["stock"],
    }


def run(args: argparse.Namespace) -> int:
    for kind in args.kinds:
        rows = {
            program.name: measure_program(program, kind, args)
            for program in corpus.selected_programs(args)
        }
        figures = list(next(iter(rows.values())))
        mean = {f: measure.geomean(row[f] for row in rows.values()) for f in figures}
        print(f"\n## -flto={kind}, as ratios to stock\n")
        measure.print_table(
            ["program", *figures],
            (
                [name, *(f"{value:.2f}" for value in row.values())]
                for name, row in (rows | {"geometric mean": mean}).items()
            ),
        )
        if kind == "thin" and args.profile != "none":
            for target in targets.THIN_LTO:
                verdict = target.verdict(mean[target.figure], target.required)
                print(f"{target.figure}: {mean[target.figure]:.3f} {verdict}")
    return 0
