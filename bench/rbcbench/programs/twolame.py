"""The MPEG audio encoder TwoLAME, in floating point.

Training has the default settings. Stranger inputs have a variable bit rate,
checksums and the other psychoacoustic models.
"""

from pathlib import Path

from ..generate import Source
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    (folder / "music").write_bytes(source.sound(source.scaled(900_000), 44100))
    if workload == "stranger":
        return [f"in/music {model} variable" for model in (0, 1, 2, 4)]
    return ["in/music 3 constant"] * 7


PROGRAM = Program(
    name="twolame",
    source_package="twolame",
    prepare="printf '#define PACKAGE_%s \"\"\\n' VERSION URL BUGREPORT >config.h",
    sources=("libtwolame/*.c", "encoder.c"),
    flags=("-I.", "-include", "stdlib.h", "-Ilibtwolame", "-DNDEBUG"),
    libraries=("-lm",),
    write_inputs=write_inputs,
    held_out=True,
)
