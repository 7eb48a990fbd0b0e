"""The zstd command. Training has the fast levels; stranger inputs, the strong ones."""

from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    if workload == "stranger":
        write_bytes(folder / "data", 900_000, source.archive_member)
        options = ["-13", "-17", "-9 --long=20 --no-row-match-finder", "--fast=4"]
    else:
        write_bytes(folder / "data", source.scaled(12_000_000), source.archive_member)
        options = ["-1", "-3", "-6"]
    return [f"{option} -c in/data" for option in options] + [
        f"-d -c out{index}" for index in range(len(options))
    ]


PROGRAM = Program(
    name="zstd",
    source_package="libzstd",
    sources=(
        "lib/common/*.c",
        "lib/compress/*.c",
        "lib/decompress/*.c",
        "programs/fileio*.c",
        "programs/timefn.c",
        "programs/util.c",
        "programs/zstdcli.c",
    ),
    flags=(
        "-DZSTD_DISABLE_ASM",
        "-DZSTD_NOBENCH",
        "-DZSTD_NODICT",
        "-DZSTD_NOTRACE",
        "-DXXH_NAMESPACE=ZSTD_",
    ),
    write_inputs=write_inputs,
)
