"""Four small programs of the kind that Braun's thesis measured.

Each workload is one run. Training is short enough to simulate.
"""

from pathlib import Path

from .generate import Source, write_bytes
from .program import Program, Runs, Workload

# The arguments, and those that the test input repeats to make a longer run.
ARGUMENTS = {
    "sort": ("-u in/text", ""),
    "cmp": ("-l in/text", " in/edited"),
    "grep": ("-c 'st[a-e][a-z]*ing .?[^a-m]'", " in/text"),
    "wc": ("-lwcL", " in/text"),
}


def write_inputs(name: str, workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    size, repeats = (100_000, 1) if workload == "train" else (2_000_000, 12)
    write_bytes(folder / "text", size, lambda: source.paragraph().encode())
    edited = bytearray((folder / "text").read_bytes())
    for _ in range(size // 10_000):
        edited[source.randrange(size)] = ord("#")
    (folder / "edited").write_bytes(edited)
    once, repeated = ARGUMENTS[name]
    return [once + repeated * repeats]


def _utility(name: str) -> Program:
    def write(workload: Workload, folder: Path) -> Runs:
        return write_inputs(name, workload, folder)

    return Program(name=name, sources=(f"{name}.c",), write_inputs=write)


UTILITIES = {name: _utility(name) for name in ARGUMENTS}
