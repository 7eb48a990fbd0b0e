"""compress. Training only compresses; the stranger input mostly decompresses."""

from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    write_bytes(folder / "data", source.scaled(8_000_000), source.archive_member)
    if workload == "stranger":
        return ["-b 12 -c in/data", *["-d -c out0"] * 6]
    return ["-c in/data"] * 4


PROGRAM = Program(
    name="ncompress",
    source_package="ncompress",
    sources=("compress*.c",),
    flags=("-std=gnu89", "-DDIRENT=1", "-DUTIME_H", "-DLSTAT", "-DUSERMEM=800000"),
    write_inputs=write_inputs,
)
