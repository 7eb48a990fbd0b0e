"""Whole-build time, run time, code size and memory of rbc beside stock clang.

    bench/run compile
    bench/run compile --scenarios frontend --configs rbc --reuse-baselines \\
        --rbc '' --rbc 'budget=30% policy=pivot'
"""

import argparse
import functools
import json
import shlex
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .. import comparison, corpus, figures, measure, targets, toolchain
from ..comparison import BASELINES
from ..corpus import ProfileKind, Program, Workload


@dataclass(frozen=True)
class Scenario:
    title: str
    profile: ProfileKind
    flags: tuple[str, ...] = ()
    workloads: tuple[Workload, ...] = ("test", "stranger")


SCENARIOS = {
    "frontend": Scenario("Front-end profile", "frontend"),
    "lopsided": Scenario("Lopsided profile", "lopsided"),
    "ir": Scenario("IR profile", "ir"),
    "none": Scenario("No profile", "none"),
    "debug": Scenario("Front-end profile and -g", "frontend", ("-g",), ("test",)),
    "sanitized": Scenario(
        "Front-end profile, ASan and UBSan",
        "frontend",
        ("-fsanitize=address,undefined",),
        ("test",),
    ),
}
# Several programs leave their memory for the system to free.
RUN_ENVIRONMENT = {"ASAN_OPTIONS": "detect_leaks=0"}
# The builds whose programs are not run, as only their build times are of interest.
NOT_RUN = ("O0", "O1")

BUILD = "build s"
# The measurements that are compared with stock's, and the figure that each gives.
RELATIVE = {
    "test s": figures.TEST,
    "stranger s": figures.STRANGER,
    "code kB": figures.SIZE,
    "peak MB": figures.MEMORY,
}
# For each build of one program, the value of each measurement.
Measurements = Mapping[str, Mapping[str, float]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser, full=True)
    comparison.add_build_arguments(parser, repetitions=3)
    add = parser.add_argument
    add(
        "--scenarios",
        "--profiles",
        nargs="+",
        choices=SCENARIOS,
        default=list(SCENARIOS),
        help="default: all",
    )
    add(
        "--configs",
        nargs="+",
        choices=[*BASELINES, "rbc"],
        default=["O1", "rbc"],
        help="the builds to make beside O0 and stock (default: O1 rbc)",
    )
    add(
        "--rbc",
        action="append",
        metavar="OPTIONS",
        help="a variant of rbc, such as 'budget=30%% -fno-pic'; repeat it for more",
    )
    workloads = ["test", "stranger"]
    add("--workloads", nargs="+", choices=workloads, default=workloads)
    add("--no-run", action="store_const", const=[], dest="workloads", help="only build")
    measure.add_repetitions_argument(parser)
    measure.add_jobs_argument(parser)
    add("--json", type=Path, help="also write the measurements here")


def configurations(
    profile: ProfileKind, args: argparse.Namespace
) -> dict[str, list[str]]:
    shown = {"O0", "stock", *args.configs}
    if profile == "none":
        shown.discard("optnone")
    flags = {name: own for name, own in BASELINES.items() if name in shown}
    if "rbc" in shown:
        for options in args.rbc or [""]:
            rbc = toolchain.rbc_flags(*shlex.split(options))
            flags[f"rbc {options}".strip()] = ["-O2", *rbc]
    return flags


def measure_program(
    scenario: Scenario, args: argparse.Namespace, program: Program
) -> Measurements:
    shown = configurations(scenario.profile, args)
    with tempfile.TemporaryDirectory(prefix="rbc-build-") as folder:
        builds = comparison.build_all(
            program, scenario.profile, shown, Path(folder), args, scenario.flags
        )
        measurements = {
            name: {
                BUILD: builds[name].seconds,
                "optimiser s": comparison.optimiser_seconds(builds, name),
                "peak MB": builds[name].peak_bytes / 1e6,
                "code kB": builds[name].text_bytes / 1e3,
            }
            for name in shown
        }
        for workload in (w for w in scenario.workloads if w in args.workloads):
            jobs = {
                name: functools.partial(
                    corpus.run, program, build.executable, workload, RUN_ENVIRONMENT
                )
                for name, build in builds.items()
                if name not in NOT_RUN
            }
            for name, seconds in measure.fastest(jobs, args.repetitions).items():
                measurements[name][f"{workload} s"] = seconds
    return measurements


def ratios(measurements: Measurements, name: str) -> dict[str, float]:
    """One build's figures."""
    seconds = {build: own[BUILD] for build, own in measurements.items()}
    result = {figures.SPEED_UP: seconds["stock"] / seconds[name]}
    if name not in NOT_RUN:
        own, stock = measurements[name], measurements["stock"]
        result[figures.OVER_O0] = seconds[name] / seconds["O0"]
        for key in (key for key in RELATIVE if key in own):
            result[RELATIVE[key]] = own[key] / stock[key]
        result[figures.OPTIMISER] = figures.optimiser_share(seconds, name)
    return result


def print_results(results: Mapping[str, Measurements], scenario: str) -> None:
    """Prints the tables for a group of programs."""
    print("Whole build, in seconds:\n")
    figures.print_programs(
        {
            program: {name: own[BUILD] for name, own in measurements.items()}
            for program, measurements in results.items()
        }
    )
    builds = {
        name: {program: ratios(own, name) for program, own in results.items()}
        for name in next(iter(results.values()))
        if name != "stock"
    }
    for name in (name for name in builds if name not in NOT_RUN):
        print(f"{name}, as ratios:\n")
        figures.print_programs(builds[name])
    if len(results) > 1:
        print(f"Over {len(results)} programs:\n")
        figures.print_summary(builds)
        with_rbc = {name: builds[name] for name in builds if name not in BASELINES}
        targets.print_verdicts(with_rbc, targets.TARGETS[scenario])


def run(args: argparse.Namespace) -> int:
    programs = corpus.selected_programs(args)
    records = []
    for name in args.scenarios:
        job = functools.partial(measure_program, SCENARIOS[name], args)
        results = measure.in_parallel(job, programs, args.jobs)
        for held_out in sorted({program.held_out for program in programs}):
            apart = ", held-out programs" if held_out else ""
            print(f"\n## {SCENARIOS[name].title}{apart}\n")
            group = {p.name: results[p] for p in programs if p.held_out == held_out}
            print_results(group, name)
        records += [
            {"profile": name, "program": program.name, "build": build, **own}
            for program, measurements in results.items()
            for build, own in measurements.items()
        ]
        if args.json:
            args.json.write_text(json.dumps(records, indent=1) + "\n")
    return 0
