"""rbc's Python package, from this checkout and for this build."""

import os
import sys
from pathlib import Path

from . import measure
from .toolchain import ROOT, built, llvm

sys.path.append(str(ROOT / "python"))

import rbc as rbc  # noqa: E402, F401

KERNELS = {path.stem: path for path in (ROOT / "examples/tuners/kernels").glob("*.c")}


def use_build() -> None:
    """Makes the package, here and in child processes, find this build's tools."""
    os.environ["RBC_BUILD"] = str(built("bin/rbc-opt").parents[1])


def bitcode(source: Path, folder: Path) -> Path:
    output = folder / f"{source.stem}.bc"
    flags = ["-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]
    measure.run([llvm("clang"), *flags, source, "-o", output])
    return output
