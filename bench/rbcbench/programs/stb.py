"""stb's image libraries.

Training makes JPEG thumbnails; stranger inputs use PNG and HDR.
"""

import math
from pathlib import Path

from ..generate import Source
from ..program import Program, Runs, Workload


def write_picture(file: Path, source: Source, width: int, height: int) -> None:
    """Smooth shading, hard edges and grain, as in a photograph."""
    waves = [source.uniform(0.004, 0.03) for _ in range(3)]
    with file.open("wb") as stream:
        stream.write(f"P6 {width} {height} 255\n".encode())
        for y in range(height):
            stream.write(
                bytes(
                    int(90 + 80 * math.sin(x * wave + math.cos(y * wave) * 3))
                    + 60 * ((x // 70 + y // 45) % 3 == 0)
                    + source.getrandbits(3)
                    for x in range(width)
                    for wave in waves
                )
            )


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    write_picture(folder / "photo.ppm", source, 900, 600)
    mode, repeats = ("archive", 3) if workload == "stranger" else ("thumbnail", 16)
    return [mode + " in/photo.ppm" * source.scaled(repeats)]


PROGRAM = Program(
    name="stb",
    source_package="libstb",
    sources=("images.c",),
    libraries=("-lm",),
    write_inputs=write_inputs,
    held_out=True,
)
