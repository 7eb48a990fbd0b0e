"""Cuts each test workload to about a twentieth, for sweeps over many machines."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import corpus
from .program import Program

DIVISOR = 20
# These files are cut, at the end of a line.
DATA = {"text", "data", "data.sql", "orders"}


def shorten(name: str, content: bytes) -> bytes:
    if name in DATA:
        content = content[: content.rindex(b"\n", 0, len(content) // DIVISOR) + 1]
    if name == "data.sql":
        return content + b"COMMIT;\n"
    if name.endswith(".lua"):
        # The last number in an unindented call or loop is how much it does.
        size = rb"(?m)^((?:for |\w+\().*?)(\d+)(\)| do)$"
        return re.sub(
            size, lambda m: b"%s%d%s" % (m[1], int(m[2]) // DIVISOR + 1, m[3]), content
        )
    return content


@contextmanager
def short_workload(program: Program) -> Iterator[tuple[Path, list[list[str]]]]:
    """A scratch folder with the shortened inputs, and the runs to make there."""
    inputs = corpus.inputs(program, "test")
    with corpus.workload_folder(program, "test") as folder:
        (folder / "in").unlink()
        shutil.copytree(inputs.folder, folder / "in")
        for file in (folder / "in").iterdir():
            if file.is_file():
                file.write_bytes(shorten(file.name, file.read_bytes()))
        # The first run, and the first that reads its output back. No file twice.
        runs = [inputs.runs[0], *(run for run in inputs.runs if "out0" in run)][:2]
        yield folder, [[*dict.fromkeys(run)] for run in runs]
