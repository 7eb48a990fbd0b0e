"""The three kinds of session with the compiler."""

import functools
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from .client import Client, Pause, Point
from .connection import CompilerExited, encode_batch
from .tools import find_plugin, find_tool

StrPath = str | os.PathLike[str]
_Self = TypeVar("_Self", bound="_Process")


@functools.lru_cache(maxsize=1024)
def _step_request(passes: str, observe: str) -> bytes:
    return encode_batch([("run", {"passes": passes}), ("get", {"path": observe})])


class _Process(Client):
    """A compiler that this program started."""

    process: "subprocess.Popen[bytes]"

    def _why_closed(self) -> str:
        self.close()
        return f"the compiler exited with status {self.process.returncode}"

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self._requests.close()
        self._replies.close()
        self.process.wait()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            # This signal lets it remove its unfinished files.
            self.process.terminate()
        self.close()


class Server(_Process):
    """`rbc-opt -serve`, which keeps a module between requests."""

    def __init__(self, file: StrPath | None = None, flags: Sequence[str] = ()) -> None:
        self.process = subprocess.Popen(
            [find_tool("rbc-opt"), "-serve", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.process.stdin and self.process.stdout
        super().__init__(self.process.stdout, self.process.stdin)
        try:
            if file is not None:
                self.open(file)
        except BaseException:
            self.close()
            raise

    def open(self, file: StrPath) -> None:
        self.call("open", file=os.path.abspath(file))

    def run(self, passes: str) -> Pause | None:
        """Runs a pipeline, as opt spells it, to its end or its first pause."""
        return self._pause(self.call("run", passes=passes))

    def step(self, passes: str, observe: str) -> Any:
        """Runs a pipeline and then reads a path, in one round trip."""
        return self._send_batch(_step_request(passes, observe))[1]

    def pauses(
        self, passes: str, *points: Point, function: str | None = None
    ) -> Iterator[Pause]:
        """Runs a pipeline, and yields at each of these points.

        A loop that is left early leaves the server paused.
        """
        self.pause_at(*points, function=function)
        yield from self._pauses_from(self.run(passes))
        self.pause_at()

    def expand(self, passes: str) -> str:
        """What a name such as `default<O2>` stands for."""
        return str(self.call("expand", passes=passes))

    def snapshot(self) -> int:
        return int(self.call("snapshot"))

    def restore(self, snapshot: int) -> None:
        self.call("restore", snapshot=snapshot)

    def drop(self, snapshot: int) -> None:
        self.call("drop", snapshot=snapshot)

    def write(self, file: StrPath) -> None:
        """By its extension: .ll, .bc, .s, .o, or .json for the plan."""
        self.call("write", file=os.path.abspath(file))


class _CompileClient(Client):
    """A client of a compile, which is paused at its start."""

    def pauses(self, *points: Point, function: str | None = None) -> Iterator[Pause]:
        """Lets the compile run to its end, and yields at each of these points."""
        self.pause_at(*points, function=function)
        return self._pauses_from(self.resume())


class Driver(_CompileClient):
    """For a program that the compiler starts, as `-rbc-driver=COMMAND`.

    The standard streams become the connection; print() goes to standard error.
    """

    def __init__(self) -> None:
        super().__init__(sys.stdin.buffer, open(os.dup(1), "wb"))
        os.dup2(2, 1)


def _names_plugin(argument: StrPath) -> bool:
    # pkg-config's flags name a link to it.
    flag, _, path = os.fspath(argument).partition("=")
    return flag == "-fpass-plugin" and "libRBC" in os.path.realpath(path)


class Compile(_CompileClient, _Process):
    """Starts clang on one source, with this program as its driver.

    The plugin is added unless `command` names it. Leaving the `with` block lets
    the compile finish, and raises if it failed.
    """

    def __init__(self, command: Sequence[StrPath], timeout: float = 3600) -> None:
        self._has_ended = False
        replies, to_us = os.pipe()
        from_us, requests = os.pipe()
        # The first cat outlives the compiler, so it must not hold the replies open.
        # Only bash can close a descriptor above 9.
        relay = f"exec bash -c 'cat <&{from_us} {to_us}>&- & exec cat >&{to_us}'"
        super().__init__(open(replies, "rb"), open(requests, "wb"))
        try:
            flags = ["-mllvm", f"-rbc-driver={relay}"]
            flags += ["-mllvm", f"-rbc-driver-timeout={timeout}"]
            if not any(map(_names_plugin, command)):
                flags.append(f"-fpass-plugin={find_plugin()}")
            self.process = subprocess.Popen(
                [*command, *flags], pass_fds=(from_us, to_us)
            )
        finally:
            os.close(from_us)
            os.close(to_us)

    def _pause(self, reply: dict[str, Any]) -> Pause | None:
        self._has_ended = not reply["paused"]
        return super()._pause(reply)

    def _why_closed(self) -> str:
        self._has_ended = True
        ending = super()._why_closed()
        return ending if self.process.returncode else f"{ending}; is it at -O0?"

    def __exit__(self, error: type[BaseException] | None, *rest: object) -> None:
        # A request after the end would be lost, and a second source would wait for it.
        if not error and not self._has_ended:
            with suppress(CompilerExited):  # Its status is checked below.
                self.pause_at()
                self.resume()
        super().__exit__(error, *rest)
        if not error and self.process.returncode:
            raise CompilerExited(self._why_closed())
