"""yaml-cpp, a heavy user of streams, shared pointers and containers.

Training reads block-style configuration. Stranger inputs have flow style, anchors,
tags and block scalars, and are edited and written out again.
"""

from collections.abc import Iterator
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def services(source: Source, count: int, stranger: bool) -> Iterator[str]:
    for index in range(count):
        yield f"---\nname: {source.word()}-{index}  # {source.sentence()}"
        yield f"replicas: {source.randint(1, 12)}\nports:"
        for _ in range(source.randint(1, 4)):
            yield f"  - number: {source.randrange(9999)}\n    use: {source.word()}-port"
        if stranger:
            yield f"limits: &limits {{cpu: !!float 1.5, zones: {source.words(3)}}}"
            yield f'backup: [*limits, "{source.word()}\\t\\u00e9", ~]'
            yield f"notes: |\n  {source.sentence()}\n  {source.sentence()}"
        else:
            yield f"notes: {source.sentence()}\nlabels:"
            for word in dict.fromkeys(source.words(source.randint(1, 6))):
                yield f"  {word}: {source.name()}"


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source, stranger = Source(workload), workload == "stranger"
    lines = services(source, source.scaled(3000 if stranger else 5500), stranger)
    write_lines(folder / "services.yaml", lines)
    return [f"{'rewrite' if stranger else 'list'} in/services.yaml"]


PROGRAM = Program(
    name="yaml",
    source_package="yaml-cpp",
    # A unity build, because the library's 29 files mostly parse the same headers.
    prepare="printf '#include \"%s\"\\n' src/*.cpp >library.cpp",
    sources=("library.cpp", "services.cpp"),
    flags=("-Iinclude", "-DNDEBUG"),
    cxx=True,
    write_inputs=write_inputs,
    held_out=True,
)
