"""The Lua interpreter. The scripts say what they exercise."""

import shutil
from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    script = "stranger.lua" if workload == "stranger" else "everyday.lua"
    shutil.copy(PROGRAM.assets / script, folder)
    write_bytes(folder / "text", 900_000, lambda: source.paragraph().encode())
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
