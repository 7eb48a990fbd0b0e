"""Cppcheck's preprocessor, a heavy user of strings, streams, maps and lists.

Training expands plain macros. Stranger inputs have conditions, pasting and
variadics.
"""

from collections.abc import Iterator
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def c_file(source: Source, functions: int, stranger: bool) -> Iterator[str]:
    limits = [f"{word.upper()}_LIMIT" for word in source.vocabulary[:200]]
    for limit in dict.fromkeys(limits):
        yield f"#define {limit} {source.randrange(1, 4096)}"
    yield "#define MIN(a, b) ((a) < (b) ? (a) : (b))"
    yield "#define CHECK(c) do { if (!(c)) return -1; } while (0)"
    if stranger:
        yield "#define FIELD(name, n) int name##_##n = sizeof(#name)"
        yield "#define LOG(format, ...) log(__FILE__, __LINE__, format, ##__VA_ARGS__)"
    for index in range(functions):
        yield f"/* {source.sentence()} */\nint {source.word()}_{index}(int *p) {{"
        for _ in range(source.randint(2, 9)):
            name, limit = source.word(), source.choice(limits)
            if stranger:
                yield f"#if defined({limit}) && ({limit} * 3 >> 2) % 5 < 'c' - 0x61"
                yield f'  FIELD({name}, {index}); LOG("{name} %d", p[0], __COUNTER__);'
                yield f"#elif !defined {name} || ({limit} & 1 ? 0 : 1)"
                yield f'  LOG("{source.word()}");\n#endif'
            else:
                yield source.choice(
                    [
                        f"  int {name} = MIN(p[{source.randrange(9)}], {limit});",
                        f"  CHECK(*p++ != {limit} && {name}->next);",
                        f'  total += puts("{source.sentence()}") * 1.5e3; // {name}',
                    ]
                )
        yield "}"


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source, stranger = Source(workload), workload == "stranger"
    names = [f"{index}.c" for index in range(source.scaled(12))]
    for name in names:
        write_lines(folder / name, c_file(source, 220 if stranger else 700, stranger))
    return [" ".join(f"in/{name}" for name in names)]


PROGRAM = Program(
    name="simplecpp",
    source_package="cppcheck",
    sources=("externals/simplecpp/simplecpp.cpp", "preprocess.cpp"),
    flags=("-Iexternals/simplecpp",),
    cxx=True,
    write_inputs=write_inputs,
    held_out=True,
)
