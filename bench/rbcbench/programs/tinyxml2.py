"""TinyXML-2 under a driver that reports on a catalogue; stranger inputs edit it."""

from collections.abc import Iterator
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def catalogue(source: Source, books: int, unusual: bool) -> Iterator[str]:
    yield '<?xml version="1.0"?>\n<catalogue>'
    for key in range(books):
        yield f'  <book id="{key}" genre="{source.word()}" added="{source.date()}">'
        yield f"    <title>{source.sentence()}</title>"
        for _ in range(source.randint(1, 3)):
            yield f"    <author>{source.name()}</author>"
        yield f'    <price currency="EUR">{source.lognormvariate(3, 1):.2f}</price>'
        for _ in range(source.randrange(4)):
            text = source.sentence()
            if unusual:
                text += f"\n   &#x{source.randrange(0xA0, 0x3000):x}; &lt;&amp;  {text}"
                yield f"    <!-- {source.word()} --><note><![CDATA[{text}]]></note>"
            yield f'    <review stars="{source.randint(1, 5)}">{text}</review>'
        yield "  </book>"
    yield "</catalogue>"


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source, stranger = Source(workload), workload == "stranger"
    write_lines(folder / "books.xml", catalogue(source, 3000, stranger))
    mode, repeats = ("edit", 11) if stranger else ("report", 32)
    return [mode + " in/books.xml" * source.scaled(repeats)]


PROGRAM = Program(
    name="tinyxml2",
    source_package="tinyxml2",
    sources=("tinyxml2.cpp", "catalogue.cpp"),
    cxx=True,
    write_inputs=write_inputs,
)
