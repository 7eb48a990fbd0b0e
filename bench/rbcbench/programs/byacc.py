"""Berkeley yacc, on grammars of made-up programming languages.

Stranger inputs ask for a backtracking parser with typed values, a report and a
graph.
"""

from collections.abc import Iterator
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def grammar(source: Source, statements: int, typed: bool) -> Iterator[str]:
    keywords = [f"KW_{index}" for index in range(statements // 2)]
    operators = [f"OP_{index}" for index in range(source.randint(20, 36))]
    clauses = [f"clause_{index}" for index in range(statements // 3)]
    tag = "<node> " if typed else ""

    def rule(name: str, alternatives: list[str]) -> str:
        bodies = (
            f'{symbols} {{ $$ = node("{source.word()}", $1); /* {source.word()} */ }}'
            for symbols in alternatives
        )
        return f"{name}\n  : " + "\n  | ".join(bodies) + "\n  ;"

    def phrase(parts: list[str]) -> str:
        chosen = source.choices(parts, k=source.randint(1, 3))
        return " ".join(f"{source.choice(keywords)} {part}" for part in chosen)

    yield "%{\n#include <stdio.h>\n%}"
    if typed:
        yield "%union { struct node *node; }\n%locations"
        yield "%destructor { release($$); } <node>"
        yield f"%type <node> block statement expr list {' '.join(clauses)}"
    yield f"%token {tag}NAME NUMBER STRING '(' '{{' {' '.join(keywords)}"
    for operator in operators:
        yield f"%{source.choice(['left', 'left', 'right'])} {tag}{operator}"
    yield "%%"
    yield rule("block", ["statement", "block statement"])
    parts = ["expr", "NAME", "'(' list ')'", "'{' block '}'"]
    forms = [f"{phrase(parts + clauses[:9])} {clause} ';'" for clause in clauses * 3]
    yield rule("statement", list(dict.fromkeys(forms)))
    for index, clause in enumerate(clauses):
        nested = parts + clauses[index + 1:][:2]
        yield rule(clause, [phrase(nested) for _ in range(source.randint(1, 4))])
    yield rule("list", ["expr", "list ',' expr"])
    atoms = ["NAME", "NUMBER", "STRING", "'(' expr ')'", "NAME '(' list ')'"]
    yield rule("expr", atoms + [f"expr {operator} expr" for operator in operators])
    yield "%%\nint main(void) { return yyparse(); }"


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    stranger = workload == "stranger"
    options = "-B -L -P -v -g -t -r -i" if stranger else "-d"
    runs = []
    for index in range(source.scaled(9)):
        size = source.randint(120, 220) if stranger else source.randint(150, 290)
        write_lines(folder / f"{index}.y", grammar(source, size, typed=stranger))
        runs.append(f"{options} -b parser{index} in/{index}.y")
    return runs


PROGRAM = Program(
    name="byacc",
    source_package="byacc",
    prepare="./configure CC=clang-22 --enable-btyacc; rm yaccpar.c",
    sources=("*.c",),
    flags=("-I.", "-DHAVE_CONFIG_H", "-D_DEFAULT_SOURCE", "-DYYPATCH=20221106"),
    write_inputs=write_inputs,
)
