"""Compiles llvm-stress's random modules under the IR and machine verifiers.

They cannot run, so their profile is made up, and is written in as metadata.
"""

import random
import re
from pathlib import Path

from .. import measure
from ..measure import Command
from ..toolchain import Rbc, llvm
from .configurations import Trial, stock_flags
from .verdict import NO_COMPILE, Failure, Unusable, describe

SOURCE = "module.ll"
CPU_LIMIT = 10

# Counts of 1,000 and more are hot.
SUMMARY = """
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !{!{!"ProfileFormat", !"InstrProf"},
  !{!"TotalCount", i64 3000000}, !{!"MaxCount", i64 1000000},
  !{!"MaxInternalCount", i64 1000000}, !{!"MaxFunctionCount", i64 1000},
  !{!"NumCounts", i64 30}, !{!"NumFunctions", i64 1},
  !{!"DetailedSummary", !{!{i32 10000, i64 1000000, i32 1},
    !{i32 999000, i64 1000, i32 8}, !{i32 999999, i64 1, i32 20}}}}}
"""


def _with_profile(module: str, trial: Trial) -> str:
    draw = random.Random(trial.seed)
    counts = [0] if trial.distortion == "all-zero" else [0, 1, 3, 50, 1000, 10**6]

    def weigh(branch: re.Match[str]) -> str:
        taken, other = draw.choices(counts, k=2)
        return f'{branch[0]}, !prof !{{!"branch_weights", i32 {taken}, i32 {other}}}'

    if trial.distortion != "stale":
        entry = f'!prof !{{!"function_entry_count", i64 {draw.choice(counts)}}}'
        module = re.sub(r"(?m)^(define .*) \{$", rf"\1 {entry} {{", module)
        module = re.sub(r"(?m)^  br i1 .*$", weigh, module)
    return module + SUMMARY


def generate(trial: Trial, folder: Path) -> None:
    size = random.Random(trial.seed).randint(30, 400)
    command: Command = [llvm("llvm-stress"), f"-seed={trial.seed}", f"-size={size}"]
    module = measure.run(command).stdout
    if trial.profile != "none":
        module = _with_profile(module, trial)
    (folder / SOURCE).write_text(module)


def check(trial: Trial, rbc: Rbc, folder: Path) -> Failure | None:
    def complaint(clang: Command) -> str | None:
        command = [*clang, "-w", "-mllvm", "-verify-machineinstrs", "-c", SOURCE]
        command.append("-fno-crash-diagnostics")
        result = measure.run(command, cwd=folder, cpu_limit=CPU_LIMIT, check=False)
        return describe(command, result) if result.status else None

    for configuration in trial.configurations:
        if details := complaint(rbc.clang(*configuration)):
            if complaint([llvm("clang"), "-O2", *stock_flags(configuration)]):
                raise Unusable
            return Failure(NO_COMPILE, configuration, details)
    return None


def reducer(test: Path, file: str) -> Command:
    return [llvm("llvm-reduce"), f"--test={test}", "--in-place", file]
