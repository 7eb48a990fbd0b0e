"""The JavaScript interpreter MuJS. The scripts say what they exercise."""

import shutil
from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    script = "stranger.js" if workload == "stranger" else "everyday.js"
    shutil.copy(PROGRAM.assets / script, folder)
    size = source.scaled(1_000_000)
    write_bytes(folder / "log", size, lambda: source.log_line().encode())
    return [f"in/{script} in/log"]


PROGRAM = Program(
    name="mujs",
    source_package="mujs",
    sources=("js*.c", "regexp.c", "utf.c", "main.c"),
    libraries=("-lm",),
    write_inputs=write_inputs,
    held_out=True,
)
