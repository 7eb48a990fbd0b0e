"""Describes a program of the corpus: how to build it and what to run it on."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .toolchain import ROOT

# The short input is a small test input, for runs under valgrind.
Workload = Literal["train", "test", "stranger", "short"]
WORKLOADS: tuple[Workload, ...] = ("train", "test", "stranger")

# The program's arguments for each of a workload's runs, split as by a shell. All
# run in one scratch folder, where `in` is the folder of inputs and `out0`,
# `out1`... hold what the earlier runs printed.
Runs = list[str]


@dataclass(frozen=True)
class Program:
    name: str
    # Patterns in the source tree.
    sources: tuple[str, ...]
    # Writes a workload's input files into a folder.
    write_inputs: Callable[[Workload, Path], Runs]
    # The Debian source package that is unpacked as the source tree, if any.
    source_package: str | None = None
    # Binary packages that the build needs.
    needs: tuple[str, ...] = ()
    # A shell command that makes generated sources, run once in the tree.
    prepare: str = ""
    # Files or folders of the source tree that join every workload's inputs.
    shipped_inputs: tuple[str, ...] = ()
    # The exit statuses that mean success.
    statuses: tuple[int, ...] = (0,)
    flags: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    cxx: bool = False
    # Held-out programs are never used for tuning, and are reported apart.
    held_out: bool = False

    @property
    def driver(self) -> str:
        return "clang++" if self.cxx else "clang"

    @property
    def assets(self) -> Path:
        """The folder of its scripts, or of a driver that joins the source tree."""
        return ROOT / "bench/workloads" / self.name

    @property
    def own_sources(self) -> list[Path]:
        """The files of this repository that are copied into the source tree."""
        return sorted(self.assets.glob("*.c")) + sorted(self.assets.glob("*.cpp"))
