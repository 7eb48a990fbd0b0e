"""Simulations in the expression templates of Blitz++. The driver says which."""

from pathlib import Path

from ..generate import Source
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    mode, steps = ("react", 3000) if workload == "stranger" else ("flow", 8000)
    return [f"{mode} {source.scaled(steps)} {source.uniform(0.1, 0.3):.3f}"]


PROGRAM = Program(
    name="blitz",
    needs=("libblitz0-dev",),
    # Debian configures Blitz++ for GCC alone, and that serves clang too.
    prepare="mkdir -p blitz/llvm; cp /usr/include/blitz/gnu/bzconfig.h blitz/llvm",
    sources=("fields.cpp",),
    flags=("-I.", "-std=c++14", "-DNDEBUG"),
    libraries=("-lblitz",),
    cxx=True,
    write_inputs=write_inputs,
)
