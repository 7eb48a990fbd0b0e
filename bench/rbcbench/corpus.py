"""Builds and runs the real programs that the benchmarks measure.

    lua = corpus.PROGRAMS["lua"]
    flags = ["-O2", *corpus.profile_flags(lua, "frontend"), *toolchain.rbc_flags()]
    build = corpus.build(lua, flags, folder)
    seconds = corpus.run(lua, build.executable, "test")

Sources, inputs, profiles and bitcode are cached; callers only read them.
"""

import argparse
import functools
import inspect
import json
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from . import debian, generate, measure
from .cache import cached, content_digest, digest
from .measure import BenchError, Command
from .program import Program as Program
from .program import Workload as Workload
from .programs import PROGRAMS as PROGRAMS
from .programs import SMALL_CORPUS as SMALL_CORPUS
from .toolchain import clang_version, llvm, text_bytes

ProfileKind = Literal["frontend", "lopsided", "ir", "none"]
# To clang, a lopsided profile is a front-end profile like any other.
PROFILE_KINDS: tuple[ProfileKind, ...] = ("frontend", "ir", "none")
PROFILES: tuple[ProfileKind, ...] = ("frontend", "lopsided", "ir", "none")
INSTRUMENT_FLAG = {"frontend": "-fprofile-instr-generate", "ir": "-fprofile-generate"}
USE_FLAG = {"frontend": "-fprofile-instr-use", "ir": "-fprofile-use"}

# How many times more the training input weighs than the stranger input.
LOPSIDED_WEIGHT = 1000

RUN_CPU_LIMIT = 120
UNOPTIMISED = ("-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm")


def add_program_arguments(parser: argparse.ArgumentParser, full: bool = False) -> None:
    """Adds the options that `selected_programs` reads. The default is the small
    corpus, or with `full` the whole one, less the held-out programs."""
    default = PROGRAMS if full else SMALL_CORPUS
    parser.set_defaults(corpus=list(default.values()))
    names = ", ".join(name for name in default if not default[name].held_out)
    parser.add_argument(
        "--programs",
        nargs="+",
        choices=PROGRAMS,
        metavar="NAME",
        help=f"of %(choices)s (default: {names})",
    )
    parser.add_argument(
        "--held-out", action="store_true", help="take the held-out programs instead"
    )
    parser.add_argument(
        "--whole-corpus", action="store_true", help="take every program"
    )


def selected_programs(args: argparse.Namespace) -> list[Program]:
    if args.programs:
        return [PROGRAMS[name] for name in args.programs]
    if args.whole_corpus:
        return list(PROGRAMS.values())
    return [p for p in args.corpus if p.held_out == args.held_out]


@functools.cache
def source_tree(program: Program) -> Path:
    """The folder to compile in. An IR profile names files relative to it."""
    debian.install(*program.needs)
    package = program.source_package
    description = debian.source_package(package) if package else None
    drivers = program.own_sources

    def make(folder: Path) -> None:
        tree = folder / "tree"
        if description:
            debian.unpack(description, tree)
        tree.mkdir(exist_ok=True)
        for driver in drivers:
            shutil.copy(driver, tree)
        measure.run(["sh", "-ec", program.prepare], cwd=tree)

    files = [description, *drivers] if description else drivers
    key = (program.prepare, [(file.name, content_digest(file)) for file in files])
    return cached(f"{program.name}-source", key, make) / "tree"


def sources(program: Program) -> list[str]:
    """The files to compile, relative to the source tree."""
    tree = source_tree(program)
    return [
        str(file.relative_to(tree))
        for pattern in program.sources
        for file in sorted(tree.glob(pattern))
    ]


@functools.cache
def build_key(program: Program) -> str:
    """Changes whenever the same flags could give another executable."""
    return digest(
        source_tree(program).parent.name,
        program.sources,
        program.flags,
        program.libraries,
        [debian.version(package) for package in program.needs],
        clang_version(),
    )


def compiler(program: Program) -> Path:
    return llvm(program.driver)


def output_name(source: str, suffix: str) -> str:
    """A flat name for what is made from a source file."""
    return str(Path(source).with_suffix(suffix)).replace("/", "-")


def compile_file(
    program: Program, source: str, flags: Command, output: Path, clang: Command = ()
) -> measure.Result:
    """Compiles one file. `clang` replaces the plain compiler's command."""
    clang = clang or [compiler(program)]
    command = [*clang, "-w", *program.flags, *flags, "-c", source]
    return measure.run([*command, "-o", output.absolute()], cwd=source_tree(program))


def link(
    program: Program, objects: Sequence[Path], output: Path, flags: Command = ()
) -> measure.Result:
    """Links objects, or compiles and links bitcode, with the program's libraries."""
    command: Command = [compiler(program), "-w", "-fuse-ld=lld", *flags, *objects]
    return measure.run([*command, *program.libraries, "-o", output])


@dataclass(frozen=True)
class Build:
    executable: Path
    # The compile of each source file. Only these count as the build's seconds.
    files: Mapping[str, measure.Result]
    text_bytes: int
    link_seconds: float

    @property
    def seconds(self) -> float:
        return sum(file.seconds for file in self.files.values())

    @property
    def peak_bytes(self) -> int:
        return max(file.peak_bytes for file in self.files.values())


@dataclass(frozen=True)
class Recipe:
    """One way to build a program. `flags` include the -O level."""

    flags: Command
    folder: Path
    link_flags: Command = ()
    clang: Command = ()


def build_in_turns(program: Program, recipes: Sequence[Recipe]) -> list[Build]:
    """Compiles each file by every recipe before the next file, so that drift in the
    machine's speed affects all builds alike."""
    objects = {name: output_name(name, ".o") for name in sources(program)}
    compiles: list[dict[str, measure.Result]] = [{} for _ in recipes]
    for name, output in objects.items():
        for recipe, files in zip(recipes, compiles):
            recipe.folder.mkdir(parents=True, exist_ok=True)
            files[name] = compile_file(
                program, name, recipe.flags, recipe.folder / output, recipe.clang
            )
    builds = []
    for recipe, files in zip(recipes, compiles):
        executable = recipe.folder.absolute() / program.name
        paths = [recipe.folder / output for output in objects.values()]
        linking = link(program, paths, executable, recipe.link_flags)
        builds.append(Build(executable, files, text_bytes(executable), linking.seconds))
    return builds


def build(
    program: Program,
    flags: Command,
    folder: Path,
    link_flags: Command = (),
    clang: Command = (),
) -> Build:
    """Compiles one file at a time with `flags`, which include the -O level."""
    return build_in_turns(program, [Recipe(flags, folder, link_flags, clang)])[0]


def cached_executable(program: Program, name: str, flags: Sequence[str]) -> Path:
    """The program as stock clang compiles and links it with `flags`."""
    folder = cached(
        f"{program.name}-{name}",
        (build_key(program), list(flags)),
        lambda folder: build(program, flags, folder, flags),
    )
    return folder / program.name


@dataclass(frozen=True)
class Inputs:
    folder: Path
    runs: list[list[str]]
    key: str  # changes with the files or the runs


@functools.cache
def inputs(program: Program, workload: Workload) -> Inputs:
    def make(folder: Path) -> None:
        (folder / "in").mkdir()
        if shipped:
            measure.run(["cp", "-rL", *shipped, folder / "in"])
        runs = program.write_inputs(workload, folder / "in")
        key = digest(runs, content_digest(folder / "in"))
        (folder / "runs.json").write_text(json.dumps({"runs": runs, "key": key}))

    shipped = [source_tree(program) / path for path in program.shipped_inputs]
    makers = [Path(inspect.getfile(program.write_inputs)), Path(generate.__file__)]
    makers += sorted(program.assets.glob("*")) + shipped
    key = [content_digest(maker) for maker in makers]
    folder = cached(f"{program.name}-{workload}-input", key, make)
    saved = json.loads((folder / "runs.json").read_text())
    return Inputs(folder / "in", list(map(shlex.split, saved["runs"])), saved["key"])


@contextmanager
def workload_folder(program: Program, workload: Workload) -> Iterator[Path]:
    """A scratch folder in which the workload's runs find their files."""
    with tempfile.TemporaryDirectory(prefix="rbc-run-") as scratch:
        Path(scratch, "in").symlink_to(inputs(program, workload).folder)
        yield Path(scratch)


def execute(
    program: Program,
    command: Command,
    workload: Workload,
    env: Mapping[str, str] | None = None,
) -> tuple[float, str]:
    """Runs a workload. Gives its CPU seconds and a hash of all that it wrote."""
    with workload_folder(program, workload) as folder:
        seconds = sum(
            measure.run(
                [*command, *arguments],
                cwd=folder,
                env=env,
                stdout=folder / f"out{index}",
                cpu_limit=RUN_CPU_LIMIT,
                statuses=program.statuses,
            ).seconds
            for index, arguments in enumerate(inputs(program, workload).runs)
        )
        (folder / "in").unlink()
        return seconds, content_digest(folder)


@functools.cache
def _expected_output(program: Program, workload: Workload) -> str:
    def make(folder: Path) -> None:
        stock = cached_executable(program, "stock", ["-O2"])
        (folder / "digest").write_text(execute(program, [stock], workload)[1])

    key = (build_key(program), inputs(program, workload).key)
    folder = cached(f"{program.name}-{workload}-output", key, make)
    return (folder / "digest").read_text()


def run(
    program: Program,
    executable: Path,
    workload: Workload,
    env: Mapping[str, str] | None = None,
    launcher: Command = (),
) -> float:
    """The CPU seconds of a workload, whose output must equal stock's."""
    expected = _expected_output(program, workload)
    command = [*launcher, executable.absolute()]
    seconds, output = execute(program, command, workload, env)
    if output != expected:
        raise BenchError(f"{executable}: output on {workload} input is not stock's")
    return seconds


@functools.cache
def profile(program: Program, kind: ProfileKind, workload: Workload = "train") -> Path:
    """The merged front-end or IR profile of a workload."""

    def make(folder: Path) -> None:
        flags = ["-O2", INSTRUMENT_FLAG[kind]]
        executable = cached_executable(program, f"{kind}-instrumented", flags)
        env = {"LLVM_PROFILE_FILE": str(folder / "%m.profraw")}
        execute(program, [executable], workload, env)
        merge: Command = [llvm("llvm-profdata"), "merge", *folder.glob("*.profraw")]
        measure.run([*merge, "-o", folder / "merged.profdata"])

    key = (build_key(program), inputs(program, workload).key)
    folder = cached(f"{program.name}-{kind}-{workload}-profile", key, make)
    return folder / "merged.profdata"


def lopsided_profile(program: Program) -> Path:
    """A front-end profile like a test suite's: a few heavy cases outweigh the rest."""
    heavy = f"--weighted-input={LOPSIDED_WEIGHT},{profile(program, 'frontend')}"
    light = profile(program, "frontend", "stranger")
    merge: Command = [llvm("llvm-profdata"), "merge", heavy, light]
    folder = cached(
        f"{program.name}-lopsided-profile",
        (heavy, light),
        lambda folder: measure.run([*merge, "-o", folder / "merged.profdata"]),
    )
    return folder / "merged.profdata"


def profile_flags(program: Program, kind: ProfileKind) -> list[str]:
    """clang's flags to use the training profile."""
    if kind == "lopsided":
        return [f"{USE_FLAG['frontend']}={lopsided_profile(program)}"]
    return [] if kind == "none" else [f"{USE_FLAG[kind]}={profile(program, kind)}"]


def write_bitcode(program: Program, flags: Command, folder: Path) -> list[Path]:
    files = {name: folder / output_name(name, ".bc") for name in sources(program)}
    for source, output in files.items():
        compile_file(program, source, [*UNOPTIMISED, *flags], output)
    return list(files.values())


def bitcode(program: Program, profiled: bool = False) -> list[Path]:
    """Each file's unoptimised bitcode; `profiled` adds front-end training counts."""
    flags = profile_flags(program, "frontend" if profiled else "none")
    folder = cached(
        f"{program.name}-bitcode",
        (build_key(program), [*UNOPTIMISED, *flags]),
        functools.partial(write_bitcode, program, flags),
    )
    return [folder / output_name(source, ".bc") for source in sources(program)]


def linked_bitcode(program: Program, profiled: bool = False) -> Path:
    """The files of `bitcode` as one module."""
    files = bitcode(program, profiled)
    name = f"{program.name}.bc"
    folder = cached(
        f"{program.name}-linked",
        files,
        lambda folder: measure.run([llvm("llvm-link"), *files, "-o", folder / name]),
    )
    return folder / name
