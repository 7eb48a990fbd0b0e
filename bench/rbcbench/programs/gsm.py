"""The GSM speech codec, in fixed point. Training encodes; stranger inputs decode."""

from pathlib import Path

from ..generate import Source, write_bytes
from ..program import Program, Runs, Workload


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    if workload == "stranger":
        # Any 33 bytes that start with this signature are a valid frame.
        file = folder / "call.gsm"
        write_bytes(file, 2_400_000, lambda: b"\xd3" + source.randbytes(32))
        return ["-d -a -c in/call.gsm"]
    (folder / "speech").write_bytes(source.sound(source.scaled(480_000), 8000))
    return ["-l -c" + " in/speech" * 12]


PROGRAM = Program(
    name="gsm",
    source_package="libgsm",
    sources=("src/*.c",),
    flags=("-Iinc", "-std=gnu89", "-DNeedFunctionPrototypes=1", "-DSASR", "-DWAV49"),
    write_inputs=write_inputs,
)
