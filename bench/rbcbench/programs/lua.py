"""The Lua interpreter. The scripts say what they exercise."""

import re
from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def scale_script(script: str, source: Source) -> str:
    """The last number in an unindented call or loop is how much work it does."""
    return re.sub(
        r"(?m)^((?:for |\w+\().*?)(\d+)(\)| do)$",
        lambda match: f"{match[1]}{source.scaled(int(match[2]))}{match[3]}",
        script,
    )


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    script = "stranger.lua" if workload == "stranger" else "everyday.lua"
    text = (PROGRAM.assets / script).read_text()
    (folder / script).write_text(scale_script(text, source))
    size = source.scaled(900_000)
    write_bytes(folder / "text", size, lambda: source.paragraph().encode())
    return [f"in/{script} in/text {source.randrange(1 << 30)}"]


PROGRAM = Program(
    name="lua",
    source_package="lua5.4",
    prepare="rm src/luac.c; "
    "echo '#define DEB_HOST_MULTIARCH \"\"' >src/lua5.4-deb-multiarch.h",
    sources=("src/*.c",),
    # Lua would seed its string hashes from addresses and the clock.
    flags=("-DLUA_USE_POSIX", "-Dluai_makeseed(L)=0"),
    libraries=("-lm",),
    write_inputs=write_inputs,
)
