"""FastTree, which infers evolutionary trees by maximum likelihood.

Training has proteins. Stranger inputs have DNA, with a general model of
substitution.
"""

from pathlib import Path

from ..generate import AMINO_ACIDS, Source, write_lines
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source, stranger = Source(workload), workload == "stranger"
    alphabet = "ACGT" if stranger else AMINO_ACIDS
    length = source.scaled(900 if stranger else 260)
    family = ["".join(source.choices(alphabet, k=length))]
    while len(family) < 24:
        family.append(source.mutate(source.choice(family), alphabet, 0.15))
    lines = (f">seq{index}\n{sequence}" for index, sequence in enumerate(family))
    write_lines(folder / "aligned.fa", lines)
    return [f"-quiet {'-nt -gtr -gamma -bionj' if stranger else ''} in/aligned.fa"]


PROGRAM = Program(
    name="fasttree",
    source_package="fasttree",
    sources=("fasttree.c",),
    flags=("-DUSE_DOUBLE",),
    libraries=("-lm",),
    write_inputs=write_inputs,
)
