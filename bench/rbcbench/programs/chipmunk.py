"""The physics engine Chipmunk2D. The driver says what the scenes hold."""

from pathlib import Path

from ..generate import Source
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    scene, steps = ("cloth", 1200) if workload == "stranger" else ("grains", 700)
    return [f"{scene} {source.scaled(steps)} {source.randrange(1 << 30)}"]


PROGRAM = Program(
    name="chipmunk",
    source_package="chipmunk",
    prepare="rm src/cpHastySpace.c",
    sources=("src/*.c", "sandbox.c"),
    flags=("-Iinclude", "-DNDEBUG"),
    libraries=("-lm",),
    write_inputs=write_inputs,
    held_out=True,
)
