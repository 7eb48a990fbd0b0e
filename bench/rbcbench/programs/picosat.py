"""The SAT solver PicoSAT, on random formulas.

Stranger inputs ask for proof traces and unsatisfiable cores, and for all solutions.
"""

from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    if workload == "stranger":
        write_lines(folder / "tight.cnf", source.random_3sat(190, 5))
        write_lines(folder / "loose.cnf", source.random_3sat(50, 3.7))
        return ["-T trace -c core -V variables in/tight.cnf", "--all in/loose.cnf"]
    count = source.scaled(12)
    for index in range(count):
        write_lines(folder / f"{index}.cnf", source.random_3sat(170))
    return [f"in/{index}.cnf" for index in range(count)]


PROGRAM = Program(
    name="picosat",
    source_package="picosat",
    prepare="touch makefile; sh mkconfig.sh >config.h; "
    "printf '#define PICOSAT_%s \"\"\\n' CC CFLAGS >>config.h",
    sources=("picosat.c", "app.c", "main.c", "version.c"),
    statuses=(10, 20),
    flags=("-DNDEBUG", "-DTRACE"),
    write_inputs=write_inputs,
    held_out=True,
)
