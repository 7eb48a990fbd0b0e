"""POA, which aligns proteins to a graph by dynamic programming.

Stranger inputs score all pairs to make a guide tree, align globally, and find
consensuses.
"""

from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    if workload == "stranger":
        members, options = 22, "-do_global -do_progressive -hb -po graph -pir aligned"
    else:
        members, options = 10 if workload == "short" else 50, "-clustal aligned"
    write_lines(folder / "family.fa", source.protein_family(members, 350))
    return [f"-read_fasta in/family.fa {options} in/blosum80.mat"]


PROGRAM = Program(
    name="poa",
    source_package="poa",
    prepare="rm align_lpo.c align_lpo_po.c",
    sources=("*.c",),
    shipped_inputs=("blosum80.mat",),
    flags=("-I.", "-std=gnu89", "-DUSE_WEIGHTED_LINKS", "-DUSE_PROJECT_HEADER"),
    libraries=("-lm",),
    write_inputs=write_inputs,
    held_out=True,
)
