"""The physics engine Box2D. The driver says what the scenes hold."""

from pathlib import Path

from ..generate import Source
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    scene, steps = ("chains", 1200) if workload == "stranger" else ("boxes", 1000)
    return [f"{scene} {source.scaled(steps)} {source.randrange(1 << 30)}"]


PROGRAM = Program(
    name="box2d",
    source_package="box2d",
    # One file for each folder, because its 45 files mostly parse the same headers.
    prepare="for part in collision common dynamics; do "
    "printf '#include \"%s\"\\n' src/$part/*.cpp >$part.cpp; done",
    sources=("*.cpp",),
    flags=("-Iinclude", "-Isrc", "-DNDEBUG"),
    cxx=True,
    write_inputs=write_inputs,
)
