"""Finds LLVM's tools and rbc's build."""

import functools
import os
from pathlib import Path

from . import measure

ROOT = Path(__file__).resolve().parents[2]
LLVM_BIN = Path("/usr/lib/llvm-22/bin")


def llvm(tool: str) -> Path:
    """One of LLVM's programs, such as `clang` or `opt`."""
    return LLVM_BIN / tool


@functools.cache
def clang_version() -> str:
    return measure.run([llvm("clang"), "--version"]).stdout.splitlines()[0]


def built(path: str) -> Path:
    """A file in rbc's build folder ($RBC_BUILD), built first if it is missing."""
    file = ROOT / os.environ.get("RBC_BUILD", "build") / path
    if not file.exists():
        measure.progress("Building rbc")
        measure.run([ROOT / "scripts/setup"])
    return file


def plugin() -> Path:
    return built("lib/libRBC.so")


def option_flags(*options: str) -> list[str]:
    """clang's flags for rbc options such as `budget=30%`; a flag stays as it is."""
    return [
        flag
        for option in options
        for flag in ([option] if option[0] == "-" else ["-mllvm", f"-rbc-{option}"])
    ]


def rbc_flags(*options: str) -> list[str]:
    """clang's flags to load rbc and give it options."""
    return [f"-fpass-plugin={plugin()}", *option_flags(*options)]


def text_bytes(*files: Path) -> int:
    """The size of the machine code in objects or executables."""
    listing = measure.run([llvm("llvm-size"), "--format=sysv", *files]).stdout
    return sum(
        int(line.split()[1])
        for line in listing.splitlines()
        if line.startswith(".text")
    )
