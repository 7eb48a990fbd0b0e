"""The formatter Artistic Style, which works on std::string and std::vector throughout.

Training indents C. Stranger inputs are Java, and are padded, braced and wrapped as
well.
"""

from collections.abc import Iterator
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def statements(source: Source, depth: int, java: bool) -> Iterator[str]:
    for _ in range(source.randint(1, 5)):
        a, b, c = (f"{word}_" for word in source.words(3))
        kind = source.randrange(6 if depth else 3)
        if kind == 0:
            yield f"int {a}={b}*({c}+{source.randrange(99)}); // {source.sentence()}"
        elif kind == 1:
            yield f'{a}({b}[{c}],"{source.sentence()}",{c}>0?{a}:-{b});'
        elif kind == 2:
            yield f"if({a}&&!{b}) return {c};"
        else:
            loop = f"for(int {a}:{b})" if java else f"for({a}=0;{a}<{b};{a}++)"
            yield [loop, f"while({a}!={c})", f"switch({a})"][kind - 3] + "{"
            yield "case 1:" if kind == 5 else f"/* {source.sentence()} */"
            yield from statements(source, depth - 1, java)
            yield "}"


def functions(source: Source, count: int, java: bool) -> Iterator[str]:
    for index in range(count):
        yield f"class C{index}<T> extends B {{ @Override" if java else "static"
        yield f"int {source.word()}_{index}(int a,char b[]){{"
        yield from statements(source, 3, java)
        yield "}}" if java else "}"


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source, java = Source(workload), workload == "stranger"
    write_lines(folder / "code", functions(source, source.scaled(1500), java))
    options = "--mode=java -A2 -p -H -U -j -f -xC60 -Y -S" if java else "-A1"
    return [f"--options=none --project=none {options} --stdin=in/code"]


PROGRAM = Program(
    name="astyle",
    source_package="astyle",
    sources=("src/*.cpp",),
    flags=("-DNDEBUG",),
    cxx=True,
    write_inputs=write_inputs,
)
