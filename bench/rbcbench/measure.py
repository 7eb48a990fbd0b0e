"""Runs commands, measures their CPU time and memory, and prints tables."""

import argparse
import os
import resource
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Command = Sequence[str | Path]
Key = TypeVar("Key")
Value = TypeVar("Value")


class BenchError(Exception):
    """A failure that bench/run reports without a traceback."""


@dataclass(frozen=True)
class Result:
    """The resource use and output of a finished command."""

    seconds: float  # user and system CPU time, with its children's
    peak_bytes: int
    status: int  # negative for a signal
    stdout: str
    stderr: str

    @property
    def timed_out(self) -> bool:
        return self.status == -signal.SIGXCPU


def quote(command: Command) -> str:
    """The command as a shell would take it."""
    return shlex.join(map(str, command))


def run(
    command: Command,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: Path | None = None,
    stdout: Path | None = None,
    cpu_limit: int | None = None,
    check: bool = True,
    statuses: Sequence[int] = (0,),
) -> Result:
    """Runs a command to its end. With `check`, a failure raises BenchError.

    `env` adds to the environment. Output goes to the file `stdout` if there is
    one, and otherwise into the result. `cpu_limit` is in seconds. `statuses` are
    the exit statuses that mean success.
    """
    with ExitStack() as files:
        out = files.enter_context(
            stdout.open("wb") if stdout else tempfile.TemporaryFile()
        )
        err = files.enter_context(tempfile.TemporaryFile())
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, **env} if env else None,
            stdin=files.enter_context(open(stdin or os.devnull, "rb")),
            stdout=out,
            stderr=err,
        )
        if cpu_limit:
            # Set from outside, because preexec_fn is unsafe with threads.
            with suppress(ProcessLookupError):
                limits = (cpu_limit, cpu_limit + 2)
                resource.prlimit(process.pid, resource.RLIMIT_CPU, limits)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        result = Result(
            seconds=usage.ru_utime + usage.ru_stime,
            peak_bytes=usage.ru_maxrss * 1024,
            status=process.returncode,
            stdout="" if stdout else out.read().decode(errors="replace"),
            stderr=err.read().decode(errors="replace"),
        )
    if check and result.status not in statuses:
        raise BenchError(
            f"status {result.status} from {quote(command)}"
            + (f" in {cwd}" if cwd else "")
            + f"\n{result.stderr[-4000:]}".rstrip()
        )
    return result


def fastest(
    jobs: Mapping[Key, Callable[[], float]], repetitions: int
) -> dict[Key, float]:
    """The least of each job's times. Jobs take turns, to even out drift."""
    rounds = [{key: job() for key, job in jobs.items()} for _ in range(repetitions)]
    return {key: min(times[key] for times in rounds) for key in jobs}


def in_parallel(
    function: Callable[[Key], Value], keys: Sequence[Key], jobs: int
) -> dict[Key, Value]:
    """The function's value for each key, with up to `jobs` calls at a time."""
    with ThreadPoolExecutor(jobs) as pool:
        return dict(zip(keys, pool.map(function, keys)))


def geomean(values: Iterable[float]) -> float:
    return statistics.geometric_mean(values)


def progress(message: str) -> None:
    """Reports progress on standard error, so that the tables stay clean."""
    # One write, so that lines from several threads do not mix.
    sys.stderr.write(message.rstrip() + "\n")


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1
) -> None:
    """Prints a Markdown table whose columns after the first `labels` are numbers."""
    lines = [header, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    rule = [
        "-" * width if index < labels else "-" * (width - 1) + ":"
        for index, width in enumerate(widths)
    ]
    for line in [header, rule, *lines[1:]]:
        cells = (
            cell.ljust(width) if index < labels else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(line, widths))
        )
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def positive(text: str) -> int:
    """An argument type for counts."""
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def add_repetitions_argument(parser: argparse.ArgumentParser, default: int = 5) -> None:
    parser.add_argument(
        "--repetitions",
        type=positive,
        default=default,
        metavar="N",
        help="take each timing N times (default: %(default)s)",
    )


def add_jobs_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs",
        type=positive,
        default=1,
        metavar="N",
        help="measure N programs at once (default: 1)",
    )
