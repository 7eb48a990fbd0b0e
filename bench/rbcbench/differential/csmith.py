"""Runs Csmith's random C programs, which print a checksum of all their state.

Starting LLVM's tools is most of the cost. So one instrumented run gives both the
profile and the checksum, lld is called without clang, and stock's program is
built only to confirm a difference, or if the trial compares objects.
"""

import functools
import random
import shlex
import tempfile
from pathlib import Path

from .. import corpus, debian, measure
from ..measure import Command
from ..toolchain import Rbc, llvm
from . import ASSETS, comparison, objects
from .configurations import Trial, stock_flags
from .profiles import write_profile
from .verdict import DIFFERS, NO_COMPILE, NO_LINK, Failure, Unusable, describe

SOURCE, OBJECT = "program.c", "program.o"
INCLUDE = "-I/usr/include/csmith"
COMPILE_FLAGS = ["-w", "-fno-crash-diagnostics", INCLUDE, "-c"]
COMPILE_CPU_LIMIT, RUN_CPU_LIMIT = 30, 3
WATCHDOG = ASSETS / "watchdog.h"


def generate(trial: Trial, folder: Path) -> None:
    debian.install("csmith", "libcsmith-dev")
    draw = random.Random(trial.seed)
    shape = (
        f"--max-funcs {draw.randint(2, 6)} --max-block-depth {draw.randint(3, 4)} "
        f"--max-expr-complexity {draw.randint(3, 6)} --max-array-dim 2 "
        "--max-array-len-per-dim 6"
    ).split()
    # Loop transforms find little to do among volatile accesses.
    for feature in ("--no-volatiles", "--no-pointers", "--inline-function"):
        if draw.random() < 0.35:
            shape.append(feature)
    command = ["csmith", "--seed", str(trial.seed), "--concise", "--no-argc", *shape]
    measure.run(command, cwd=folder, stdout=folder / SOURCE)


@functools.cache
def _link_job(*flags: str) -> list[str]:
    jobs = measure.run(
        [llvm("clang"), "-###", "-fuse-ld=lld", "-Wl,INPUTS,--threads=1", *flags]
    )
    return shlex.split(jobs.stderr.splitlines()[-1])


def link_command(inputs: list[str], *flags: str) -> list[str]:
    """What clang would run to link the linker's `inputs` as a.out."""
    job = _link_job(*flags)
    return [part for word in job for part in (inputs if word == "INPUTS" else [word])]


def _build_and_run(
    clang: Command, link: Command, folder: Path, expected: str | None = None
) -> tuple[str | None, str, str]:
    """The symptom if there is one, a transcript, and the program's output."""
    steps: dict[str, tuple[Command, int]] = {
        NO_COMPILE: ([*clang, *COMPILE_FLAGS, SOURCE], COMPILE_CPU_LIMIT),
        NO_LINK: (link, COMPILE_CPU_LIMIT),
        DIFFERS: (["./a.out"], RUN_CPU_LIMIT),
    }
    transcript, env = "", {"LLVM_PROFILE_FILE": "program.profraw"}
    for symptom, (command, limit) in steps.items():
        result = measure.run(command, cwd=folder, env=env, cpu_limit=limit, check=False)
        if result.status != 0 or symptom != NO_LINK:
            transcript += describe(command, result)
        if result.status != 0:
            return symptom, transcript, result.stdout
    differs = expected is not None and result.stdout != expected
    return DIFFERS if differs else None, transcript, result.stdout


def train(trial: Trial, folder: Path) -> tuple[str, list[str]]:
    """The program's right output, and the flags to use the trial's profile."""
    kind = trial.profile
    instrument = [] if kind == "none" else [corpus.INSTRUMENT_FLAG[kind]]
    # Only an IR profile depends on the level that it was made at.
    level = "-O2" if kind == "ir" else "-O0"
    clang: Command = [llvm("clang"), level, *instrument, "-include", WATCHDOG]
    link = link_command([OBJECT], *instrument)
    symptom, _, expected = _build_and_run(clang, link, folder)
    if symptom:
        raise Unusable
    if not instrument:
        return expected, []
    raw = folder / "program.profraw"
    try:
        write_profile(raw, trial.distortion, folder / "a.profdata")
    except measure.BenchError as error:
        # Now and then llvm-profdata rejects what stock's own build counted.
        if "corrupted profile data" in str(error):
            raise Unusable from error
        raise
    return expected, [f"{corpus.USE_FLAG[kind]}=a.profdata"]


def check(trial: Trial, rbc: Rbc, folder: Path) -> Failure | None:
    expected, profile = train(trial, folder)
    link = link_command([OBJECT])
    for configuration in trial.configurations:
        clang = [*rbc.clang(*configuration, *profile), *objects.frame_flags(OBJECT)]
        flags = [*stock_flags(configuration), *profile]
        stock: Command = [llvm("clang"), "-O2", *flags]
        symptom, transcript, _ = _build_and_run(clang, link, folder, expected)
        if symptom:
            # A program may end only because -O2 happened to delete an endless loop.
            peers: list[Command] = [stock, [llvm("clang"), "-O0"]]
            for peer in peers:
                if _build_and_run(peer, link, folder, expected)[0]:
                    raise Unusable
            return Failure(symptom, configuration, f"{transcript}Stock: {expected}")
        if trial.compares_objects:
            ours = objects.read(folder / OBJECT)
            stock = [*stock, *objects.frame_flags(OBJECT), *COMPILE_FLAGS, SOURCE]
            measure.run(stock, cwd=folder)
            theirs = objects.read(folder / OBJECT)
            if findings := comparison.compare(theirs, ours, flags, folder).findings:
                return Failure.from_findings(findings, configuration)
    return None


def is_well_defined(source: Path) -> bool:
    """Whether a reduced program has stayed clear of undefined behaviour."""
    errors = "uninitialized return-type pointer-integer-compare strict-prototypes"
    for sanitizers in ("address,undefined", "memory"):
        flags = [f"-fsanitize={sanitizers}", "-fno-sanitize-recover=all", INCLUDE]
        flags += [f"-Werror={warning}" for warning in errors.split()]
        with tempfile.TemporaryDirectory(prefix="rbc-sanitized-") as scratch:
            executable = Path(scratch, "a.out")
            build: Command = [llvm("clang"), *flags, source, "-o", executable]
            for command in (build, [executable]):
                if measure.run(command, cpu_limit=10, check=False).status:
                    return False
    return True


def reducer(test: Path, file: str) -> Command:
    debian.install("cvise")
    return ["cvise", "--tidy", test, file]
