"""Counts the instructions that each function executes, with valgrind's callgrind."""

import re
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from . import corpus, debian
from .cache import cached, content_digest
from .measure import BenchError
from .program import Program

OPTIONS = (
    "--tool=callgrind",
    "--toggle-collect=main",
    "--demangle=no",
    "--separate-recs=1",
    "--compress-strings=no",
    "--compress-pos=no",
)


@dataclass
class Function:
    instructions: int = 0
    # Calls from other functions.
    calls: int = 0
    # The instructions that ran under the calls from each other function.
    callers: Counter[str] = field(default_factory=Counter)


CallGraph = dict[str, Function]


def _source_name(symbol: str) -> str:
    """Copies and outlined regions, such as `f.cold.1`, count as their function."""
    return re.sub(r"(?<=.)\..*", "", symbol)


def read(folder: Path) -> CallGraph:
    """The sum of the callgrind files in a folder."""
    graph: CallGraph = defaultdict(Function)
    for file in sorted(folder.iterdir()):
        caller = callee = ""
        lines = iter(file.read_text().splitlines())
        for line in lines:
            key, _, value = line.partition("=")
            if key == "fn":
                caller = _source_name(value)
                graph.setdefault(caller, Function())
            elif key == "cfn":
                callee = _source_name(value)
            elif key == "calls":
                inclusive = _cost(next(lines))
                if callee != caller:
                    graph[callee].calls += int(value.split()[0])
                    graph[callee].callers[caller] += inclusive
            elif line[:1].isdigit():
                graph[caller].instructions += _cost(line)
    if not total(graph):
        raise BenchError(f"{folder}: callgrind counted nothing under main")
    return dict(graph)


def _cost(line: str) -> int:
    """A cost line holds a source line's number and a count, which is left out if 0."""
    return sum(map(int, line.split()[1:2]))


def total(graph: CallGraph) -> int:
    return sum(function.instructions for function in graph.values())


def _record(program: Program, executable: Path, folder: Path) -> None:
    debian.install("valgrind")
    launcher = ["valgrind", *OPTIONS, f"--callgrind-out-file={folder}/%p"]
    # Lazy binding would count the dynamic linker's work as the program's.
    corpus.run(program, executable, "short", {"LD_BIND_NOW": "1"}, launcher)


def count(program: Program, executable: Path, keep: bool = False) -> CallGraph:
    """What an executable does on the short input. With `keep`, it is cached."""
    if keep:
        key = (content_digest(executable), corpus.inputs(program, "short").key, OPTIONS)
        name = f"{program.name}-callgrind"
        return read(cached(name, key, lambda to: _record(program, executable, to)))
    with tempfile.TemporaryDirectory(prefix="rbc-callgrind-") as folder:
        _record(program, executable, Path(folder))
        return read(Path(folder))
