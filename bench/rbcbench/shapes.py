"""Generated C programs, each huge in one way that strains an optimiser.

A shape defines `unsigned work(unsigned x)`, given its size.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass


def _step(draw: random.Random, value: str = "x") -> str:
    """An expression of a few instructions that does not fold."""
    return f"({value} ^ {draw.getrandbits(24)}u) * {draw.getrandbits(12) | 1}u"


def blocks(size: int, draw: random.Random) -> Iterator[str]:
    yield "unsigned seen[64];\nunsigned work(unsigned x) {"
    for _ in range(size // 2):
        # Some of the branches are often taken, and others almost never.
        mask = draw.choice([1, 15, 0xFFFFF]) << draw.randrange(8)
        yield f"if (!(x & {mask})) x = {_step(draw)} + seen[{draw.randrange(64)}]++;"
    yield "return x; }"


def switch(size: int, draw: random.Random) -> Iterator[str]:
    yield "unsigned work(unsigned x) { for (int turn = 0; turn < 50; ++turn)"
    yield f"switch (x % {size + 1}) {{"
    for case in range(size):
        yield f"case {case}: x = {_step(draw)} + turn; break;"
    yield "} return x; }"


def straight_line(size: int, draw: random.Random) -> Iterator[str]:
    yield "unsigned cell[64];\nunsigned work(unsigned x) {"
    # A statement is about eight instructions before optimisation.
    for _ in range(size // 8):
        first, second = (f"cell[{draw.randrange(64)}]" for _ in range(2))
        yield f"{first} = x += {_step(draw, second)};"
    yield "return x; }"


def nested_loops(size: int, draw: random.Random) -> Iterator[str]:
    trips = [2 if depth % (size // 8 + 1) == 0 else 1 for depth in range(size)]
    yield f"unsigned trips[] = {{{', '.join(map(str, trips))}}};"
    yield "unsigned work(unsigned x) {"
    for depth in range(size):
        index = f"i{depth}"
        yield f"for (unsigned {index} = 0; {index} < trips[{depth}]; ++{index}) {{"
        yield f"x = {_step(draw)} + {index};"
    yield "}" * size + " return x; }"


def initialiser(size: int, draw: random.Random) -> Iterator[str]:
    yield "static const struct { unsigned key; const char *name; } table[] = {"
    for _ in range(size):
        yield f'{{{draw.getrandbits(30)}, "name{draw.randrange(size)}"}},'
    yield "};\nunsigned work(unsigned x) {"
    yield f"return table[x % {size}].key + table[x / 7 % {size}].name[4]; }}"


def calls(size: int, draw: random.Random) -> Iterator[str]:
    callees = size // 10 + 1
    yield "unsigned total;"
    for callee in range(callees):
        body = f"if (x % {callee + 3} == 0) total += x; return {_step(draw)};"
        yield f"static unsigned f{callee}(unsigned x) {{ {body} }}"
    yield "unsigned work(unsigned x) {"
    for _ in range(size):
        yield f"x = f{draw.randrange(callees)}(x);"
    yield "return x + total; }"


def foldable(size: int, draw: random.Random) -> Iterator[str]:
    """Code that stock deletes early, and that a lower level hands to the back end."""
    yield "unsigned log_[64];\nstatic int tracing(void) { return 0; }"
    yield "unsigned work(unsigned x) { int verbose = tracing();"
    for _ in range(size):
        yield f"if (verbose) log_[x % 64] += {_step(draw)} / (x | 1);"
    yield f"return {_step(draw)}; }}"


@dataclass(frozen=True)
class Shape:
    lines: Callable[[int, random.Random], Iterator[str]]
    full_size: int

    def program(self, size: int) -> Iterator[str]:
        yield "int printf(const char *, ...);"
        yield from self.lines(size, random.Random(size))
        yield "int main(int argc, char **argv) { unsigned x = argc;"
        yield "for (unsigned run = 0; run < 200; ++run) x = work(x + run);"
        yield 'printf("%u\\n", x); }'


SHAPES = {
    "blocks": Shape(blocks, 100_000),
    "switch": Shape(switch, 50_000),
    "straight-line": Shape(straight_line, 200_000),
    "nested-loops": Shape(nested_loops, 100),
    "initialiser": Shape(initialiser, 500_000),
    "calls": Shape(calls, 10_000),
    "foldable": Shape(foldable, 20_000),
}
