"""ProbCons, which aligns proteins by dynamic programming over a hidden Markov model.

Stranger inputs fit the model's parameters, and align pairs by the Viterbi algorithm.
"""

from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    members, length = (4, 140) if workload == "short" else (10, 200)
    write_lines(folder / "family.fa", source.protein_family(members, length))
    if workload == "stranger":
        return ["-viterbi in/family.fa", "-e -t parameters in/family.fa"]
    return ["in/family.fa"]


PROGRAM = Program(
    name="probcons",
    source_package="probcons",
    sources=("Main.cc",),
    flags=("-DNDEBUG", "-DNumInsertStates=2", "-DVERSION=1.12"),
    cxx=True,
    write_inputs=write_inputs,
)
