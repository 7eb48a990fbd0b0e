"""Measures how much rbc's edge counters slow each program, beside LLVM's counters.

All are compiled by stock clang -O2 and run on the training input. rbc's counts are
then read back, and its entry counts compared with the front end's.
"""

import argparse
import functools
import re
import tempfile
from pathlib import Path

from .. import corpus, measure
from ..cache import cached, content_digest
from ..corpus import Program
from ..toolchain import llvm, plugin

MAX_SHARE_OF_SLOWDOWN = 0.5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    measure.add_repetitions_argument(parser)


def opt(passes: str, module: Path, output: Path) -> measure.Result:
    load = f"-load-pass-plugin={plugin()}"
    return measure.run([llvm("opt"), load, f"-passes={passes}", module, "-o", output])


def counting_executable(program: Program, scratch: Path) -> Path:
    modules = [scratch / module.name for module in corpus.bitcode(program)]
    for plain, counting in zip(corpus.bitcode(program), modules):
        opt("rbc-instrument<edges>", plain, counting)

    def make(folder: Path) -> None:
        flags = ["-O2", *program.flags, "-fprofile-generate"]
        corpus.link(program, modules, folder / program.name, flags)

    key = [content_digest(module) for module in modules]
    return cached(f"{program.name}-counting", key, make) / program.name


def entry_counts(passes: str, modules: list[Path]) -> dict[tuple[str, str], str]:
    return {
        (module.name, function): calls
        for module in modules
        for function, calls in re.findall(
            r"^function (.*): (\S+) counted",
            opt(f"{passes},print<rbc-counts>", module, Path("/dev/null")).stderr,
            re.M,
        )
    }


def agreement(program: Program, executable: Path, scratch: Path) -> str:
    """How many functions have the same entry count from rbc and the front end."""
    env = {"LLVM_PROFILE_FILE": str(scratch / "%m.counts")}
    corpus.run(program, executable, "train", env)
    merged = scratch / "merged"
    runs = scratch.glob("*.counts")
    measure.run([llvm("llvm-profdata"), "merge", *runs, "-o", merged])
    ours = entry_counts(f"rbc-profile-use<file={merged}>", corpus.bitcode(program))
    theirs = entry_counts("verify", corpus.bitcode(program, profiled=True))
    return f"{sum(ours.get(key) == theirs[key] for key in theirs)} of {len(theirs)}"


def compare(
    program: Program, repetitions: int, scratch: Path
) -> tuple[list[float], str]:
    """The run times of rbc's, the front end's and IR counters, over stock's."""
    executables = [
        corpus.cached_executable(program, "stock", ["-O2"]),
        counting_executable(program, scratch),
        *(
            corpus.cached_executable(program, f"{kind}-instrumented", ["-O2", flag])
            for kind, flag in corpus.INSTRUMENT_FLAG.items()
        ),
    ]
    env = {"LLVM_PROFILE_FILE": str(scratch / "timed.profraw")}
    jobs = {
        executable: functools.partial(corpus.run, program, executable, "train", env)
        for executable in executables
    }
    stock, *counted = measure.fastest(jobs, repetitions).values()
    return [s / stock for s in counted], agreement(program, executables[1], scratch)


def run(args: argparse.Namespace) -> int:
    rows, ratios = [], []
    for program in corpus.selected_programs(args):
        with tempfile.TemporaryDirectory() as scratch:
            times, equal = compare(program, args.repetitions, Path(scratch))
        ratios.append(times)
        rows.append([program.name, *(f"{time:.3f}" for time in times), equal])
    means = [measure.geomean(column) for column in zip(*ratios)]
    rows.append(["geomean", *(f"{mean:.3f}" for mean in means), ""])
    header = ["Program", "rbc", "Front end", "IR", "Equal entry counts"]
    measure.print_table(header, rows)
    share = (means[0] - 1) / (means[1] - 1)
    print(f"rbc's slowdown is {share:.2f} of the front end's")
    return 0 if share <= MAX_SHARE_OF_SLOWDOWN else 1
