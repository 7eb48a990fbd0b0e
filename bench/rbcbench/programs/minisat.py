"""The SAT solver MiniSat. Training searches on random formulas, with no preprocessing.

Stranger inputs are circuits, on which the time goes into eliminating variables.
"""

from collections.abc import Iterator
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def circuit(source: Source, gates: int) -> Iterator[str]:
    """AND and XOR gates, each on two of the 60 signals before it."""
    clauses = []
    for out in range(61, 61 + gates):
        a, b = (source.choice([v, -v]) for v in source.sample(range(out - 60, out), 2))
        if source.random() < 0.7:
            clauses += [[-out, a], [-out, b], [out, -a, -b]]
        else:
            clauses += [[-out, a, b], [-out, -a, -b], [out, -a, b], [out, a, -b]]
    yield f"p cnf {60 + gates} {len(clauses)}"
    yield from (" ".join(map(str, [*clause, 0])) for clause in clauses)


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    if workload == "stranger":
        write_lines(folder / "circuit.cnf", circuit(source, 12000))
        return ["-verb=0 -asymm -dimacs=simpler.cnf in/circuit.cnf"]
    count = source.scaled(14)
    for index in range(count):
        write_lines(folder / f"{index}.cnf", source.random_3sat(170))
    return [f"-verb=0 -no-pre in/{index}.cnf model{index}" for index in range(count)]


PROGRAM = Program(
    name="minisat",
    source_package="minisat2",
    needs=("zlib1g-dev",),
    sources=("minisat/core/Solver.cc", "minisat/simp/*.cc", "minisat/utils/*.cc"),
    statuses=(0, 10, 20),
    flags=("-I.", "-std=gnu++98", "-DNDEBUG"),
    libraries=("-lz",),
    cxx=True,
    write_inputs=write_inputs,
)
