"""Finds LLVM's tools and rbc's build."""

import argparse
import functools
import os
import shlex
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Rbc:
    """How to start a clang that has the plugin."""

    plugin: str
    launcher: str

    @staticmethod
    def add_arguments(parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--plugin", type=Path, help="default: that of $RBC_BUILD")
        parser.add_argument(
            "--launcher",
            default="",
            metavar="COMMAND",
            help="goes before each clang that loads rbc, as to preload a sanitizer",
        )

    @staticmethod
    def from_arguments(args: argparse.Namespace) -> "Rbc":
        return Rbc(str((args.plugin or plugin()).resolve(strict=True)), args.launcher)

    def clang(self, *options: str, driver: str = "clang") -> list[str]:
        """The start of a command that compiles at -O2, with `options` after it."""
        flags = ["-O2", f"-fpass-plugin={self.plugin}", *option_flags(*options)]
        return [*shlex.split(self.launcher), str(llvm(driver)), *flags]


def text_bytes(*files: Path) -> int:
    """The size of the machine code in objects or executables."""
    listing = measure.run([llvm("llvm-size"), "--format=sysv", *files]).stdout
    return sum(
        int(line.split()[1])
        for line in listing.splitlines()
        if line.startswith(".text")
    )
