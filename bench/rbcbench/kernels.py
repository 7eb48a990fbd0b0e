"""Small programs, in bench/kernels/speed, that each depend on one optimisation.

A kernel is one C or C++20 file that prints a checksum. Its argument is the number of
rounds to run, and a round takes about a millisecond with stock.
"""

from pathlib import Path

from .program import Program, Runs, Workload
from .toolchain import ROOT

FOLDER = ROOT / "bench/kernels/speed"


class Kernel(Program):
    @property
    def own_sources(self) -> list[Path]:
        return [FOLDER / source for source in self.sources]


def write_inputs(workload: Workload, folder: Path) -> Runs:
    return ["3" if workload == "short" else "100"]


KERNELS: dict[str, Program] = {
    file.stem: Kernel(
        name=file.stem,
        sources=(file.name,),
        flags=("-std=c++20",) if file.suffix == ".cpp" else (),
        libraries=("-lm",),
        cxx=file.suffix == ".cpp",
        write_inputs=write_inputs,
    )
    for file in sorted([*FOLDER.glob("*.c"), *FOLDER.glob("*.cpp")])
}
