"""Numeric code on Eigen, with loops that vectorise. The driver says what it does."""

from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    rows, columns = source.scaled(3000), 48
    centres = [[source.gauss(0, 2) for _ in range(columns)] for _ in range(12)]
    samples = (
        " ".join(f"{source.gauss(mean, 3):.3f}" for mean in source.choice(centres))
        for _ in range(rows)
    )
    write_lines(folder / "samples", samples)
    mode = "solve" if workload == "stranger" else "learn"
    return [f"{mode} in/samples {rows} {columns}"]


PROGRAM = Program(
    name="eigen",
    source_package="eigen3",
    sources=("numeric.cpp",),
    flags=("-I.", "-DNDEBUG"),
    cxx=True,
    write_inputs=write_inputs,
    held_out=True,
)
