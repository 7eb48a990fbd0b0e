"""A set of programs to learn from."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path

from .connection import Error
from .costs import run_timed
from .sessions import StrPath

_IR, _SOURCES = {".bc", ".ll"}, {".c", ".cc", ".cpp", ".cxx"}
_TO_BITCODE = ["clang-22", "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c"]


def _files_in(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from sorted(p for p in path.rglob("*") if p.suffix in _IR | _SOURCES)
    elif path.exists():
        yield path
    else:
        raise Error(f"{path}: no such file or folder")


class Programs:
    """Files of unoptimised IR, C or C++, and all such files under some folders."""

    def __init__(self, paths: StrPath | Iterable[StrPath]) -> None:
        given = [paths] if isinstance(paths, (str, os.PathLike)) else list(paths)
        self.files = [file.absolute() for p in given for file in _files_in(Path(p))]
        if not self.files:
            raise Error(f"there is no program in {[os.fspath(p) for p in given]}")
        self._folder = Path(tempfile.mkdtemp(prefix="rbc-programs-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def find(self, program: int | StrPath) -> int:
        """The index of the program with this index, path, file name or stem."""
        if isinstance(program, (str, os.PathLike)):
            found = [
                index
                for index, file in enumerate(self.files)
                if file == Path(program).absolute() or program in (file.name, file.stem)
            ]
        else:
            found = [index for index in range(len(self.files)) if index == program]
        if len(found) != 1:
            raise ValueError(f"{program!r} names {len(found)} programs, and not one")
        return found[0]

    def module(self, index: int) -> Path:
        """A file that a server can open. A source file is compiled once."""
        file = self.files[index]
        if file.suffix not in _SOURCES:
            return file
        bitcode = self._folder / f"{index}.bc"
        if not bitcode.exists():
            run_timed([*_TO_BITCODE, file, "-o", bitcode])
        return bitcode
