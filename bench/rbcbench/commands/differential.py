"""Checks that programs build and behave with rbc as they do with stock clang.

    bench/run differential --count 5000 -j2     # generated programs and modules
    bench/run differential --inputs corpus      # real programs and their own tests

A seed fixes the input, its profile and its configurations.
"""

import argparse
import dataclasses
import functools
import os
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .. import corpus, measure
from ..corpus import Program
from ..differential import failures, packages
from ..differential.configurations import Trial, draw_trial
from ..differential.verdict import Failure, Unusable
from ..toolchain import Rbc

PROGRESS_SECONDS = 30


@dataclass(frozen=True)
class Outcome:
    verdict: str  # passed, dropped or failed
    report: str = ""
    saved: Path | None = None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    generated = list(failures.GENERATORS)
    add("--inputs", nargs="+", choices=[*generated, "corpus"], default=generated)
    add("--first-seed", type=int, default=0, metavar="N")
    add(
        "--count",
        type=measure.positive,
        metavar="N",
        help="seeds to try (default: 200, or 1 for each program of the corpus)",
    )
    add(
        "--builds",
        type=measure.positive,
        default=2,
        metavar="N",
        help="configurations for each seed (default: 2)",
    )
    add(
        "--rbc",
        action="append",
        metavar="OPTIONS",
        help="replaces the table of modes, such as 'only=fplicm'; repeat it for more",
    )
    add("-j", "--jobs", type=measure.positive, default=os.cpu_count(), metavar="N")
    failures.add_folder_argument(parser)
    add(
        "--max-failures",
        type=measure.positive,
        default=10,
        metavar="N",
        help="give up on a kind of input after so many (default: 10)",
    )
    add(
        "--reduce",
        type=int,
        default=300,
        metavar="SECONDS",
        help="time to reduce each generator's first failure; 0 for none (default: 300)",
    )
    add(
        "--compare",
        action="store_true",
        help="compare objects with stock's for csmith and corpus, as for idioms",
    )
    add("--no-suites", action="store_true", help="skip the packages' own tests")
    corpus.add_program_arguments(parser)
    Rbc.add_arguments(parser)


def report(name: str, trial: Trial, failure: Failure, again: measure.Command) -> str:
    return (
        f"FAIL: {name} {failure.symptom} with {trial.profile_label} and "
        f"{' '.join(failure.configuration)}\n{failure.details}"
        f"Reproduce: {measure.quote(['bench/run', *again])}\n"
    )


def try_generated(kind: str, seed: int, rbc: Rbc, args: argparse.Namespace) -> Outcome:
    generator = failures.GENERATORS[kind]
    trial = generator.draw(seed, args.builds, args.rbc)
    trial = dataclasses.replace(trial, compares_objects=args.compare)
    with tempfile.TemporaryDirectory(prefix="rbc-trial-") as scratch:
        generator.generate(trial, Path(scratch))
        try:
            failure = generator.check(trial, rbc, Path(scratch))
        except Unusable:
            return Outcome("dropped")
        if not failure:
            return Outcome("passed")
        saved = args.failures / f"{kind}-{seed}"
        leftovers = shutil.ignore_patterns("*.o", "*.su", "*.tmp", "a.out", "*.profraw")
        shutil.copytree(scratch, saved, ignore=leftovers, dirs_exist_ok=True)
    trial = dataclasses.replace(trial, configurations=(failure.configuration,))
    case = failures.Case(kind, trial, rbc, failure.symptom)
    failure = case.narrow(saved / generator.source) or failure
    dataclasses.replace(case, symptom=failure.symptom).save(saved)
    text = report(saved.name, trial, failure, ["replay", saved])
    (saved / "report.txt").write_text(text)
    return Outcome("failed", text, saved)


def try_program(
    program: Program, seed: int, rbc: Rbc, args: argparse.Namespace
) -> Outcome:
    # Under one seed, each program gets a trial of its own.
    names = list(corpus.PROGRAMS)
    own_seed = seed * len(names) + names.index(program.name)
    trial = draw_trial(own_seed, args.builds, args.rbc)
    trial = dataclasses.replace(trial, compares_objects=args.compare)
    measure.progress(f"Trying {program.name} with {trial.profile_label}")
    with tempfile.TemporaryDirectory(prefix="rbc-trial-") as scratch:
        failure = packages.check(program, trial, rbc, Path(scratch), not args.no_suites)
    if not failure:
        return Outcome("passed")
    again = ["differential", "--inputs=corpus", f"--programs={program.name}"]
    again += [f"--first-seed={seed}", f"--builds={args.builds}"]
    again += [f"--rbc={mode}" for mode in args.rbc or []]
    again += ["--compare"] if args.compare else []
    return Outcome("failed", report(program.name, trial, failure, again))


def jobs_for(kind: str, args: argparse.Namespace) -> list[Callable[[], Outcome]]:
    rbc = Rbc.from_arguments(args)
    count = args.count or (1 if kind == "corpus" else 200)
    seeds = range(args.first_seed, args.first_seed + count)
    if kind != "corpus":
        return [functools.partial(try_generated, kind, s, rbc, args) for s in seeds]
    return [
        functools.partial(try_program, program, seed, rbc, args)
        for seed in seeds
        for program in corpus.selected_programs(args)
    ]


def run_kind(kind: str, args: argparse.Namespace) -> bool:
    """Whether the kind of input found nothing wrong, and did test something."""
    jobs = jobs_for(kind, args)
    tally = Counter({"passed": 0, "dropped": 0, "failed": 0})
    first_saved = None

    def summary() -> str:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.items())
        return f"{kind}: {counts}, of {len(jobs)}"

    pool = ThreadPoolExecutor(args.jobs)
    last_progress = time.monotonic()
    try:
        for future in [pool.submit(job) for job in jobs]:
            outcome = future.result()
            tally[outcome.verdict] += 1
            first_saved = first_saved or outcome.saved
            if outcome.report:
                print(outcome.report, flush=True)
            if tally["failed"] == args.max_failures:
                break
            if time.monotonic() - last_progress > PROGRESS_SECONDS:
                measure.progress(summary())
                last_progress = time.monotonic()
    finally:
        pool.shutdown(cancel_futures=True)
    print(summary(), flush=True)
    if first_saved and args.reduce > 0:
        try:
            print(f"Reduced: {failures.reduce(first_saved, args.reduce)}")
        except measure.BenchError as error:
            measure.progress(str(error))
    return tally["failed"] == 0 and tally["passed"] > 0


def run(args: argparse.Namespace) -> int:
    return 0 if all([run_kind(kind, args) for kind in args.inputs]) else 1
