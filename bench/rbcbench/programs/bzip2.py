"""bzip2. Stranger inputs need its fallback sort and its small-memory decoder."""

from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    if workload == "stranger":
        page = source.paragraph().encode()
        write_bytes(folder / "repeats", 500_000, lambda: page * 200 + b"\0" * 999)
        write_bytes(folder / "data", 2_000_000, source.archive_member)
        return ["-c in/repeats", "-1 -c in/data", "-d -s -c out0 out1", "-t -s out1"]
    write_bytes(folder / "data", source.scaled(3_800_000), source.archive_member)
    return ["-c in/data", "-d -c out0"]


PROGRAM = Program(
    name="bzip2",
    source_package="bzip2",
    sources=("blocksort.c", "huffman.c", "*table.c", "*compress.c", "bz???.c"),
    flags=("-D_FILE_OFFSET_BITS=64",),
    write_inputs=write_inputs,
)
