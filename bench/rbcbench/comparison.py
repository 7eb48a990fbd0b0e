"""Builds a program in several ways, to compare their costs."""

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

# The builds without rbc. Every comparison has O0 and stock. `optnone` is LLVM's own
# way to skip the optimisation of cold functions.
BASELINES = {
    "O0": ["-O0"],
    "O1": ["-O1"],
    "stock": ["-O2"],
    "optnone": ["-O2", "-mllvm", "-pgo-cold-func-opt=optnone"],
}


def add_build_arguments(parser: argparse.ArgumentParser, repetitions: int = 1) -> None:
    """Adds the options that say how builds are timed."""
    parser.add_argument(
        "--build-repetitions",
        type=measure.positive,
        default=repetitions,
        metavar="N",
        help="compile each file N times and keep the least time (default: %(default)s)",
    )
    parser.add_argument(
        "--reuse-baselines",
        action="store_true",
        help="take -O1 and stock from the last run, scaled to this run's -O0",
    )


def _fastest_builds(
    program: Program, recipes: Mapping[str, corpus.Recipe], repetitions: int
) -> dict[str, Build]:
    """Builds in turns, and keeps each file's fastest compile."""
    best: dict[str, Build] = {}
    in_order = list(recipes.values())
    for _ in range(repetitions):
        for name, new in zip(recipes, corpus.build_in_turns(program, in_order)):
            old = best.get(name, new)
            files = {
                file: min(result, old.files[file], key=lambda each: each.seconds)
                for file, result in new.files.items()
            }
            best[name] = dataclasses.replace(new, files=files)
    return best


def _baseline_file(program: Program, flags: Sequence[str]) -> Path:
    """Where the build with these flags is recorded, once it has been made."""
    key = (corpus.build_key(program), list(flags))
    return cached(f"{program.name}-baseline", key, lambda _: None) / "build.json"


def _save_baseline(file: Path, build: Build, unoptimised: Build) -> None:
    """Records a build, and how long -O0 took beside it."""
    executable = file.with_name(build.executable.name)
    record = dataclasses.asdict(build) | {"executable": executable}
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        # Renamed into place, because other runs may be using the old files.
        Path(shutil.copy(build.executable, scratch)).replace(executable)
        new = Path(scratch, file.name)
        new.write_text(json.dumps([record, unoptimised.seconds], default=str))
        new.replace(file)


def _load_baseline(file: Path, unoptimised: Build) -> Build:
    """A recorded build, with its times scaled by how -O0's has changed since."""
    record, unoptimised_seconds = json.loads(file.read_text())
    drift = unoptimised.seconds / unoptimised_seconds
    files = {
        name: measure.Result(**result | {"seconds": result["seconds"] * drift})
        for name, result in record["files"].items()
    }
    return Build(**record | {"executable": Path(record["executable"]), "files": files})


def build_all(
    program: Program,
    profile: ProfileKind,
    configurations: Mapping[str, Sequence[str]],
    folder: Path,
    args: argparse.Namespace,
    common: Sequence[str] = (),
) -> dict[str, Build]:
    """A build for each configuration's flags, by name, and for O0 and stock.

    Every compile and link also gets the `common` flags.
    """
    measure.progress(f"Building {program.name}, profile: {profile} {' '.join(common)}")
    wanted = dict(configurations, O0=BASELINES["O0"], stock=BASELINES["stock"])
    shared = [*common, *corpus.profile_flags(program, profile)]
    flags = {name: [*own, *shared] for name, own in wanted.items()}
    records = {
        name: _baseline_file(program, flags[name])
        for name in flags.keys() & BASELINES.keys() - {"O0"}
    }
    reused = {
        name for name, file in records.items() if args.reuse_baselines and file.exists()
    }
    recipes = {
        name: corpus.Recipe(flags[name], folder / str(index), common)
        for index, name in enumerate(flags)
        if name not in reused
    }
    builds = _fastest_builds(program, recipes, args.build_repetitions)
    for name, file in records.items():
        if name in reused:
            builds[name] = _load_baseline(file, builds["O0"])
        else:
            _save_baseline(file, builds[name], builds["O0"])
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
