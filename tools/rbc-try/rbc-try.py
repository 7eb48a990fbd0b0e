#!/usr/bin/env python3
"""Shows what rbc would gain in the project that the current folder holds.

It builds copies of the folder: one to take a profile, one each with stock clang
and with rbc, both with that profile, and two without a profile, as the build is
today and at -O0. Commands run in a shell, in the copy.
CC, CXX and the usual names of compilers all lead to clang 22 there.

  rbc-try --prepare 'make clean' --build 'make -j8' --train './app typical-input'
"""

import argparse
import os
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

LLVM_TOOLS = Path("@LLVM_TOOLS_BINARY_DIR@")
LIBDIR = Path(__file__).resolve().parent / "@libdir_from_bindir@"
PLUGIN = LIBDIR.resolve() / "libRBC.so"

COMPILER_NAMES = {
    "clang": ("cc", "gcc", "clang", "clang-22"),
    "clang++": ("c++", "g++", "clang++", "clang++-22"),
}
COMPILER = """#!/bin/sh
printf '%s\\n' "$*" >>{calls}
case " $* " in
  *" -fuse-ld=lld "* | *" -fuse-ld=lld-22 "*) exec {clang} {for_lld} "$@" {last} ;;
esac
exec {clang} "$@" {last}
"""
# Only lld can load the plugin into a link.
LLD_FLAGS = (f"-Wl,@RBC_FLAG_LOAD_IN_LLD@{PLUGIN}",)
QUIET_PROFILE = ("@RBC_FLAG_OLD_PROFILE@", "@RBC_FLAG_PARTIAL_PROFILE@")
LINES_OF_A_FAILURE = 20
# Starting a process and the clock's grain blur times shorter than this.
SHORTEST_SECONDS = 0.2


class Failure(Exception):
    """Ends the comparison, with a message and no traceback."""


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    wall_seconds: float
    output: bytes


# The runs of one command, by the name of the build.
Runs = Mapping[str, Sequence[Run]]


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def progress(message: str) -> None:
    print(f"rbc-try: {message}", file=sys.stderr, flush=True)


class Build:
    """A copy of the project, whose compilers add some flags."""

    def __init__(
        self,
        name: str,
        scratch: Path,
        flags: Sequence[str],
        lld_flags: Sequence[str] = (),
        last_flag: str = "",
    ) -> None:
        self.name = name
        self.folder = scratch / name.lstrip("-")
        self.tree = self.folder / "tree"
        self.workplace = scratch / "work" / Path.cwd().name
        self.calls = self.folder / "calls"
        compilers = self.folder / "bin"
        compilers.mkdir(parents=True)
        # Clang warns of no flag in a configuration file that a job leaves unused.
        config = self.folder / "flags.cfg"
        config.write_text(shlex.join(flags))
        lld_config = self.folder / "lld.cfg"
        lld_config.write_text(shlex.join(lld_flags))
        for driver, names in COMPILER_NAMES.items():
            script = COMPILER.format(
                calls=shlex.quote(str(self.calls)),
                clang=shlex.join([str(LLVM_TOOLS / driver), f"--config={config}"]),
                last=last_flag,
                for_lld=shlex.quote(f"--config={lld_config}"),
            )
            for alias in names:
                (compilers / alias).write_text(script)
                (compilers / alias).chmod(0o755)
        self.environment = os.environ | {
            "PATH": f"{compilers}{os.pathsep}{os.environ['PATH']}",
            "CC": "clang",
            "CXX": "clang++",
            "CCACHE_DISABLE": "1",
            "LLVM_PROFILE_FILE": str(self.folder / "counts/%m.profraw"),
        }

    @contextmanager
    def _in_place(self) -> Iterator[None]:
        """Paths get into profiles and programs, so all copies work at one path."""
        self.workplace.parent.mkdir(exist_ok=True)
        self.tree.rename(self.workplace)
        try:
            yield
        finally:
            self.workplace.rename(self.tree)

    def run(self, command: str) -> Run:
        with self._in_place():
            cpu, wall = children_cpu_seconds(), time.monotonic()
            done = subprocess.run(
                command,
                shell=True,
                cwd=self.workplace,
                env=self.environment | {"PWD": str(self.workplace)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
            )
            cpu, wall = children_cpu_seconds() - cpu, time.monotonic() - wall
        if done.returncode != 0:
            for stream in (done.stdout, done.stderr):
                lines = stream.splitlines(keepends=True)
                sys.stderr.buffer.writelines(lines[-LINES_OF_A_FAILURE:])
            raise Failure(
                f"'{command}' failed with status {done.returncode} "
                f"in the {self.name} build"
            )
        return Run(cpu, wall, done.stdout)

    def make(self, prepare: str | None, build: str) -> Run:
        progress(f"making the {self.name} build")
        # Unlike copytree, cp takes sockets and pipes.
        if subprocess.call(["cp", "--archive", "--reflink=auto", ".", self.tree]):
            raise Failure(f"{Path.cwd()} cannot be copied")
        if prepare:
            self.run(prepare)
        self.calls.write_bytes(b"")
        result = self.run(build)
        if not self.calls.stat().st_size:
            raise Failure(
                f"'{build}' ran no compiler from CC, CXX or PATH; if the folder is "
                "built already, clean it with --prepare"
            )
        # A response file may hold the flag.
        if not self.had_flag(b"(-O(?!0)|@)"):
            raise Failure(f"'{build}' compiles at -O0, where rbc does nothing; add -O2")
        return result

    def had_flag(self, start: bytes) -> bool:
        """Whether a compiler got a flag that starts with this pattern."""
        return bool(re.search(rb"(^|\s)" + start, self.calls.read_bytes()))


def take_profile(args: argparse.Namespace, scratch: Path) -> Path:
    build = Build("instrumented", scratch, ["-fprofile-instr-generate"])
    build.make(args.prepare, args.build)
    # The programs that a build runs are not training.
    counts = build.folder / "counts"
    shutil.rmtree(counts, ignore_errors=True)
    progress("training")
    build.run(args.train)
    if not counts.exists():
        raise Failure(f"'{args.train}' ran no program that the build made")
    profile = scratch / "merged.profdata"
    merge = [LLVM_TOOLS / "llvm-profdata", "merge", counts, "-o", profile]
    build.run(shlex.join(map(str, merge)))
    shutil.rmtree(build.tree)
    return profile


def rbc_flags(options: Sequence[str]) -> list[str]:
    flags = [f"@RBC_FLAG_LOAD@{PLUGIN}"]
    for option in options:
        flags += ["@RBC_FLAG_BEFORE_OPTION@", f"@RBC_FLAG_OPTION@{option}"]
    return flags


def check_options(options: Sequence[str]) -> None:
    """Fails now, and not after two builds."""
    probe = [str(LLVM_TOOLS / "clang"), *rbc_flags(options), "-E", "-xc", os.devnull]
    done = subprocess.run(probe, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        raise Failure(done.stderr.partition("\n")[0])


def print_table(
    title: str, columns: Sequence[str], rows: Mapping[str, Mapping[str, float]]
) -> None:
    """The last column is rbc's time over that in the first."""
    ratio = f"rbc/{columns[0]}"
    print(f"{title:<24}", *(f"{name:>8}" for name in columns), f"{ratio:>10}")
    for label, seconds in rows.items():
        cells = [f"{seconds[name]:.2f}" if name in seconds else "-" for name in columns]
        base = seconds[columns[0]]
        ratio = f"{seconds['rbc'] / base:.2f}" if base else "-"
        print(f"{label:<24}", *(f"{cell:>8}" for cell in cells), f"{ratio:>10}")
    print()


def time_command(command: str, builds: Sequence[Build], count: int) -> Runs:
    progress(f"timing '{command}'")
    rounds = [[build.run(command) for build in builds] for _ in range(count)]
    return {build.name: runs for build, runs in zip(builds, zip(*rounds))}


def report_output(label: str, runs: Runs) -> bool:
    """Returns whether the builds may be taken to behave alike."""
    if min(run.cpu_seconds for run in runs["stock"]) < SHORTEST_SECONDS:
        print(f"{label}: too short to be timed well.")
    # With one run each, these two still show whether the output is steady.
    expected = {run.output for run in (*runs["stock"], *runs["plain"])}
    if all(run.output in expected for run in runs["rbc"]):
        print(f"{label}: Both builds printed the same.")
    elif len(expected) > 1:
        print(f"{label}: The output changes from run to run, so it was not compared.")
    else:
        print(f"{label}: The builds printed different things.")
        return False
    return True


def report(made: Mapping[str, Run], commands: Mapping[str, Runs]) -> bool:
    rows = {
        "Build, CPU": {name: run.cpu_seconds for name, run in made.items()},
        "Build, wall clock": {name: run.wall_seconds for name, run in made.items()},
    }
    for label, by_build in commands.items():
        rows[f"{label}, CPU"] = {
            name: min(run.cpu_seconds for run in runs)
            for name, runs in by_build.items()
        }
    print("Against stock clang with the same profile:")
    print_table("Seconds", ["stock", "rbc"], rows)
    print("Against the plain build, without a profile; -O0 is the limit:")
    print_table("Seconds", ["plain", "-O0", "rbc"], rows)
    return all([report_output(label, runs) for label, runs in commands.items()])


def compare(args: argparse.Namespace, scratch: Path) -> bool:
    if scratch.is_relative_to(Path.cwd()):
        raise Failure(f"the copies would lie inside {Path.cwd()}; set TMPDIR")
    if not args.profile.parent.is_dir():
        raise Failure(f"{args.profile.parent}: no such folder")
    if args.profile.is_dir():
        raise Failure(f"{args.profile}: is a folder; give --profile a file")
    check_options(args.option)
    profile = take_profile(args, scratch)
    use = [f"-fprofile-instr-use={profile}", *QUIET_PROFILE]
    builds = [
        Build("stock", scratch, use),
        Build("rbc", scratch, use + rbc_flags(args.option), LLD_FLAGS),
        Build("plain", scratch, []),
    ]
    made = {build.name: build.make(args.prepare, args.build) for build in builds}
    try:
        unoptimised = Build("-O0", scratch, [], last_flag="-O0")
        made["-O0"] = unoptimised.make(args.prepare, args.build)
    except Failure as failure:
        # Some sources cannot do without the optimiser.
        progress(f"{failure}; going on without it")
    commands = {"Training command": time_command(args.train, builds, args.runs)}
    if args.check:
        commands["Check command"] = time_command(args.check, builds, args.runs)

    alike = report(made, commands)
    shutil.move(profile, args.profile)
    flags = [f"-fprofile-instr-use={args.profile.resolve()}", *rbc_flags(args.option)]
    print(f"To build with rbc, give clang-22 these flags:\n  {shlex.join(flags)}")
    if builds[1].had_flag(b"-flto"):
        if not builds[1].had_flag(b"-fuse-ld=lld"):
            print("The link did not use lld, so it ran without rbc, and saved less.")
        print(f"And when it links:\n  {shlex.join(['-fuse-ld=lld', *LLD_FLAGS])}")
    return alike


def expand(argument: str) -> list[str]:
    """As for clang, @FILE stands for the words in the file."""
    if not argument.startswith("@"):
        return [argument]
    try:
        return shlex.split(Path(argument[1:]).read_text("utf-8-sig", "surrogateescape"))
    except ValueError as error:
        raise Failure(f"{argument[1:]}: {error}") from error


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="rbc-try",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--version", action="version", version="rbc @PROJECT_VERSION@")
    add("--prepare", metavar="COMMAND", help="cleans or configures; is not timed")
    add("--build", metavar="COMMAND", required=True, help="builds the project")
    add("--train", metavar="COMMAND", required=True, help="runs it on typical input")
    add("--check", metavar="COMMAND", help="runs it on other input, untrained")
    add(
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="one of rbc's options, such as budget=30%%",
    )
    add(
        "--profile",
        type=Path,
        default=Path("rbc.profdata"),
        metavar="FILE",
        help="where to leave the profile (default: %(default)s)",
    )
    add(
        "--runs",
        type=int,
        default=3,
        metavar="N",
        help="time the fastest of N runs of each command (default: 3)",
    )
    args = parser.parse_args([word for each in sys.argv[1:] for word in expand(each)])
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    return args


def main() -> int:
    # The copies are removed then too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        args = parse_arguments()
        with tempfile.TemporaryDirectory(prefix="rbc-try-") as scratch:
            return 0 if compare(args, Path(scratch).resolve()) else 1
    except (Failure, OSError) as error:
        progress(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
