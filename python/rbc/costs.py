"""What a server's module costs as it stands. Less is better."""

import json
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from .connection import Error
from .sessions import Server, StrPath
from .tools import find_tool

Cost = Callable[[Server], float]


def instructions(server: Server) -> float:
    """Instructions of IR."""
    return float(server.get("/instruction_count"))


def size(server: Server) -> float:
    """Bytes of machine code."""
    return float(server.get("/code_size"))


def run_timed(
    command: Sequence[StrPath], stdin: StrPath | None = None
) -> tuple[float, bytes]:
    """The CPU seconds that a command takes, and its output. It must succeed."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with open(stdin or os.devnull, "rb") as source:
        done = subprocess.run(command, stdin=source, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        said = done.stderr.decode(errors="replace")
        raise Error(f"{command[0]}: exit status {done.returncode}\n{said}".strip())
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, done.stdout


@dataclass(frozen=True)
class Cycles:
    """Cycles of the whole program in rbc-sim.

    `stdin` is a file for it to read. `overrides` changes fields of the machine, as
    in `{"caches.data.size": 4096}`.
    """

    arguments: Sequence[str] = ()
    machine: str = "impact-4"
    stdin: StrPath | None = None
    overrides: Mapping[str, int | str] = field(default_factory=dict, hash=False)

    def __call__(self, server: Server) -> float:
        with tempfile.TemporaryDirectory() as folder:
            code, stats = Path(folder, "app.bc"), Path(folder, "stats.json")
            server.write(code)
            flags = ["-passes=", f"-mdes={self.machine}", f"-stats-file={stats}"]
            flags += [f"-mdes-set={key}={to}" for key, to in self.overrides.items()]
            simulator = find_tool("rbc-sim")
            run_timed([simulator, *flags, code, "--", *self.arguments], self.stdin)
            return float(json.loads(stats.read_text())["cycles"])


@dataclass(frozen=True)
class RunTime:
    """CPU seconds of the whole program on this machine: the least of some runs."""

    arguments: Sequence[str] = ()
    runs: int = 3
    link: Sequence[str] = ("clang++-22",)
    stdin: StrPath | None = None
    nondeterministic: ClassVar[bool] = True

    def __call__(self, server: Server) -> float:
        with tempfile.TemporaryDirectory() as folder:
            code, program = Path(folder, "app.o"), Path(folder, "app")
            server.write(code)
            run_timed([self.link[0], code, *self.link[1:], "-o", program])
            command: list[StrPath] = [program, *self.arguments]
            return min(run_timed(command, self.stdin)[0] for _ in range(self.runs))
