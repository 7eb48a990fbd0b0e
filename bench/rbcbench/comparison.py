"""Builds a program in several ways, to set their costs side by side."""

import argparse
import dataclasses
import json
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from . import corpus, measure, toolchain
from .cache import cached
from .corpus import Build, ProfileKind, Program

# The builds without rbc. Every comparison has O0 and stock.
BASELINES = {
    "O0": ["-O0"],
    "O1": ["-O1"],
    "stock": ["-O2"],
    "knob": ["-O2", "-mllvm", "-pgo-cold-func-opt=optnone"],
}


def add_build_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the options that choose the programs and how their builds are timed."""
    corpus.add_program_arguments(parser)
    parser.add_argument(
        "--build-repetitions",
        type=measure.positive,
        default=1,
        metavar="N",
        help="compile each file N times and keep the least time (default: 1)",
    )
    parser.add_argument(
        "--reuse-baselines",
        action="store_true",
        help="take the builds without rbc, and their times, from the last run",
    )


def _fastest_builds(
    program: Program, flags: Mapping[str, Sequence[str]], folder: Path, repetitions: int
) -> dict[str, Build]:
    """Builds in turns, and keeps each file's fastest compile."""
    best: dict[str, Build] = {}
    recipes = [
        corpus.Recipe(own, folder / str(index))
        for index, own in enumerate(flags.values())
    ]
    for _ in range(repetitions):
        for name, new in zip(flags, corpus.build_in_turns(program, recipes)):
            old = best.get(name, new)
            files = {
                file: min(result, old.files[file], key=lambda each: each.seconds)
                for file, result in new.files.items()
            }
            best[name] = dataclasses.replace(new, files=files)
    return best


def _saved_baseline(
    program: Program, flags: Sequence[str], repetitions: int, fresh: Build | None = None
) -> Build:
    """The saved build with these flags. `fresh` replaces it."""

    def save(folder: Path) -> None:
        made = fresh or _fastest_builds(program, {"": flags}, folder, repetitions)[""]
        shutil.copy(made.executable, folder / program.name)
        record = json.dumps(dataclasses.asdict(made), default=str)
        (folder / "build.json").write_text(record)

    key = (corpus.build_key(program), list(flags))
    folder = cached(f"{program.name}-build", key, save, renew=fresh is not None)
    record = json.loads((folder / "build.json").read_text())
    files = {file: measure.Result(**result) for file, result in record["files"].items()}
    return Build(**record | {"executable": folder / program.name, "files": files})


def build_all(
    program: Program,
    profile: ProfileKind,
    configurations: Mapping[str, Sequence[str]],
    folder: Path,
    args: argparse.Namespace,
) -> dict[str, Build]:
    """A build for each configuration's flags, by name, and for O0 and stock."""
    measure.progress(f"Building {program.name}, profile: {profile}")
    wanted = dict(configurations, O0=BASELINES["O0"], stock=BASELINES["stock"])
    profile_flags = corpus.profile_flags(program, profile)
    flags = {name: [*own, *profile_flags] for name, own in wanted.items()}
    to_build = {
        name: flags[name]
        for name in flags
        if name not in BASELINES or not args.reuse_baselines
    }
    builds = _fastest_builds(program, to_build, folder, args.build_repetitions)
    for name in flags.keys() & BASELINES.keys():
        saved = _saved_baseline(
            program, flags[name], args.build_repetitions, builds.get(name)
        )
        builds.setdefault(name, saved)
    return builds


def optimiser_seconds(builds: Mapping[str, Build], name: str) -> float:
    return builds[name].seconds - builds["O0"].seconds


def add_rbc_argument(parser: argparse.ArgumentParser) -> None:
    """Adds the option that `stock_and_rbc` reads."""
    parser.add_argument(
        "--rbc", default="", metavar="OPTIONS", help="such as 'budget=30%% -fno-pic'"
    )


@contextmanager
def stock_and_rbc(
    program: Program, profile: ProfileKind, args: argparse.Namespace
) -> Iterator[tuple[Path, Path]]:
    """The two executables, for comparisons that do not time the builds."""
    flags = ["-O2", *corpus.profile_flags(program, profile)]
    stock = corpus.cached_executable(program, "stock", flags)
    flags += toolchain.rbc_flags(*shlex.split(args.rbc))
    with tempfile.TemporaryDirectory(prefix="rbc-build-") as folder:
        yield stock, corpus.build(program, flags, Path(folder)).executable
