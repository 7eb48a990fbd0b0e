"""The awk interpreter mawk, on a web server's log. The scripts say what they use."""

import shutil
from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    script, size = ("stranger", 1) if workload == "stranger" else ("everyday", 6)
    shutil.copy(PROGRAM.assets / f"{script}.awk", folder)
    size = source.scaled(size * 10**6)
    write_bytes(folder / "log", size, lambda: source.log_line().encode())
    return [f"-f in/{script}.awk" + " in/log" * 4]


PROGRAM = Program(
    name="mawk",
    source_package="mawk",
    needs=("make",),
    # regexp.c includes the rexp files; the others are tools or for debugging.
    prepare="./configure CC=clang-22; make scancode.c; mkdir parts; "
    "mv rexp*.c regexp_system.c makescan.c fpe_check.c trace.c parts",
    sources=("*.c",),
    flags=("-I.", "-Iparts", "-DHAVE_CONFIG_H", "-D_DEFAULT_SOURCE"),
    libraries=("-lm",),
    write_inputs=write_inputs,
    held_out=True,
)
