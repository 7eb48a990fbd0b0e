"""Compares each object of a real build with the one that stock would have made.

The build runs with compiler wrappers that only record. Stock's objects are made
afterwards, so Python does not have to start for every file.
"""

import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from .. import measure
from ..cache import content_digest, digest
from ..measure import Command
from ..toolchain import Rbc, llvm, option_flags
from . import ASSETS, objects
from .comparison import Differences, Finding, compare

RECORDER = ASSETS / "record.sh"
SOURCE = re.compile(r"[^-].*\.(c|i|cc|cpp|cxx|C|ii)")
# Inputs of the link, and flags that choose or name outputs.
NOT_FOR_COMPILE = re.compile(r"[^-].*\.(o|lo|a|so[.\d]*|s|S)|-c|-M[MDP]+|-Wp,-M.*")
OUTPUT_OPTIONS = ("-o", "-MF", "-MT", "-MQ")
MAKES_NO_OBJECT = re.compile(r"-(E|S|M|MM|fsyntax-only|emit-llvm|flto(=.*)?|###)")


@dataclass(frozen=True)
class Compile:
    """One source file, and all that a compiler needs to make its object."""

    folder: Path
    driver: str
    flags: tuple[str, ...]
    source: str

    def run(self, clang: Command, output: Path) -> Path:
        flags = [*self.flags, "-w", "-Qunused-arguments", *objects.frame_flags(output)]
        measure.run([*clang, *flags, "-c", self.source, "-o", output], cwd=self.folder)
        return output

    @property
    def stock(self) -> Command:
        return [llvm(self.driver), "-O2"]

    def compare(self, stock: Path, rbc: Path) -> Differences:
        words = [self.driver, *self.flags, self.source]
        return compare(objects.read(stock), objects.read(rbc), words, self.folder)

    def save(self, findings: list[Finding], options: Sequence[str], home: Path) -> Path:
        """Makes a folder that shows the findings again without the source tree."""
        name = Path(self.source).stem
        folder = home.absolute() / f"{name}-{digest(self, options)[:6]}"
        folder.mkdir(parents=True, exist_ok=True)
        is_c = self.driver == "clang" and self.source.endswith((".c", ".i"))
        file = folder / f"{name}.{'i' if is_c else 'ii'}"
        flags = [flag for flag in self.flags if not flag.startswith(("-I", "-D"))]
        preprocess = [*self.stock, *self.flags, "-w", "-E", self.source, "-o", file]
        measure.run(preprocess, cwd=self.folder)
        again: Command = ["bench/run", "compare", f"--rbc={' '.join(options)}", "--"]
        (folder / "report.txt").write_text(
            "".join(f"{finding}\n" for finding in findings)
            + f"Reproduce: {measure.quote([*again, *flags, file])}\n"
        )
        return folder


def compiles_in(folder: Path, driver: str, arguments: Sequence[str]) -> list[Compile]:
    """The compiles to an object that a command line of clang's implies."""
    flags, sources = [], []
    words = iter(arguments)
    for word in words:
        if MAKES_NO_OBJECT.fullmatch(word):
            return []
        if word in OUTPUT_OPTIONS:
            next(words, None)
        elif word in ("-I", "-D"):
            flags.append(word + next(words, ""))
        elif word == "-include":
            flags += [word, next(words, "")]
        elif SOURCE.fullmatch(word):
            sources.append(word)
        elif not NOT_FOR_COMPILE.fullmatch(word):
            flags.append(word)
    return [Compile(folder, driver, tuple(flags), source) for source in sources]


@dataclass
class Summary:
    objects: int = 0
    # A saved folder for each object with a finding.
    saved: list[Path] = field(default_factory=list)
    unexported: set[str] = field(default_factory=set)


class Recording:
    """Compiler wrappers in a folder, and the compiles that went through them."""

    def __init__(self, folder: Path, rbc: Rbc, options: Sequence[str] | None) -> None:
        """Without `options`, not even an empty list, the wrappers run stock."""
        self.rbc, self.options = rbc, options or ()
        self.records = folder / "records"
        shutil.rmtree(self.records, ignore_errors=True)
        self.records.mkdir()
        self.environment = {"CCACHE_DISABLE": "1"}
        for variable, driver in (("CC", "clang"), ("CXX", "clang++")):
            command: Command = [llvm(driver), "-O2"]
            if options is not None:
                # The assembler refuses a plain -mllvm.
                flags = [f"-Xclang={flag}" for flag in option_flags(*options)]
                clang = [*rbc.clang(driver=driver), *flags, "-Qunused-arguments"]
                command = [RECORDER, self.records, *clang, "--"]
            wrapper = folder / driver
            wrapper.write_text(f'#!/bin/sh\nexec {measure.quote(command)} "$@"\n')
            wrapper.chmod(0o755)
            self.environment[variable] = shlex.quote(str(wrapper))

    def _compiles(self) -> Iterator[tuple[Compile, Path]]:
        for mark in self.records.glob("*/succeeded"):
            folder, *words = mark.with_name("command").read_text().split("\0")[:-1]
            split = words.index("--") + 1
            driver = "clang++" if str(llvm("clang++")) in words[:split] else "clang"
            for job in compiles_in(Path(folder), driver, words[split:]):
                # A probe of the compiler leaves no source behind.
                if (job.folder / job.source).exists():
                    yield job, mark.with_name("rbc.o")

    def compare(self, stock_objects: Path, failures: Path) -> Summary:
        """`stock_objects` keeps stock's, for other builds from the same headers."""
        compiles = dict(self._compiles())
        summary = Summary(len(compiles))
        for job in sorted(compiles, key=repr):
            key = digest(job, content_digest(job.folder / job.source))
            stock, ours = stock_objects / f"{key}.o", compiles[job]
            if not stock.exists():
                job.run(job.stock, stock)
            with tempfile.TemporaryDirectory(prefix="rbc-compare-") as scratch:
                if not ours.exists():  # The command also linked.
                    clang = self.rbc.clang(*self.options, driver=job.driver)
                    ours = job.run(clang, Path(scratch, "rbc.o"))
                differences = job.compare(stock, ours)
            summary.unexported |= differences.unexported
            if findings := differences.findings:
                summary.saved.append(job.save(findings, self.options, failures))
        return summary
