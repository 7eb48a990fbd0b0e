"""A program in each form that some pass or tool takes, for `bench/run survey`.

    source.bc   unoptimised, with front-end counts     bare-source.bc  without
    ssa.bc      after SIMPLIFY, with those counts      bare-ssa.bc     without
"""

import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from . import corpus, measure
from .cache import cached, content_digest
from .corpus import Program
from .generate import write_lines
from .measure import Command
from .shapes import Shape
from .toolchain import clang_version, llvm, plugin

SIMPLIFY = "function(sroa,early-cse,simplifycfg,loop-simplify)"
UNOPTIMISED = ["-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm"]

DATA = """unsigned grid[16][16], row[64], scale = 3, rows = 12;
static unsigned mix(unsigned x, unsigned by) { return x % 5 ? x * by : x >> 1; }"""
# Work for the passes: a loop nest to interchange, an almost-invariant value, a loop
# with a closed form, and a call.
STATEMENTS = (
    "for (int i = 0; i < 16; ++i) for (int j = 0; j < 16; ++j) grid[j][i] += x ^ {k};",
    "for (int i = 0; i < 64; ++i) {{ x += row[i] / (scale * {k} | 1);"
    " if (x % 97 == 1) scale += 2; }}",
    "for (int i = 0, n = rows; i < n; ++i) if (i <= n) x += i * {k};",
    "if (x % 1009 == {k}) row[x % 64] = mix(x, {k}); else x = mix(x, {k}) + 1;",
)


def _statements(size: int, draw: random.Random) -> Iterator[str]:
    for index in range(size):
        yield STATEMENTS[index % len(STATEMENTS)].format(k=draw.randrange(3, 1000))


def _one_function(size: int, draw: random.Random) -> Iterator[str]:
    yield DATA
    yield "unsigned work(unsigned x) {"
    yield from _statements(size, draw)
    yield "return x; }"


def _many_functions(size: int, draw: random.Random) -> Iterator[str]:
    yield DATA
    for index, statement in enumerate(_statements(size, draw)):
        yield f"static unsigned f{index}(unsigned x) {{ {statement} return x; }}"
    yield "unsigned (*table[])(unsigned) = {"
    yield from (f"f{index}," for index in range(size))
    yield "};\nunsigned work(unsigned x) {"
    yield f"for (int i = 0; i < {size}; ++i) x = table[i](x);"
    yield "return x; }"


SHAPES = {
    "many functions": Shape(_many_functions, 4000),
    "one function": Shape(_one_function, 4000),
}

Runner = Callable[[Path, Mapping[str, str]], object]


def _train(build: Command, run: Runner, folder: Path) -> Path:
    """Links an instrumented program, runs it, and gives its merged profile."""
    program, counts = folder / "counting", folder / "counts"
    measure.run([*build, "-w", "-fuse-ld=lld", "-o", program])
    run(program, {"LLVM_PROFILE_FILE": f"{counts}/%m"})
    measure.run([llvm("llvm-profdata"), "merge", counts, "-o", folder / "profdata"])
    return folder / "profdata"


@dataclass(frozen=True)
class SurveyInput:
    folder: Path
    link: tuple[str | Path, ...]
    run: Runner

    def profile(self, instrument: str) -> Path:
        """The profile of bare-ssa.bc, after these passes have instrumented it."""

        def make(folder: Path) -> None:
            opt: Command = [llvm("opt"), f"-load-pass-plugin={plugin()}"]
            files: Command = [self.folder / "bare-ssa.bc", "-o", folder / "a.bc"]
            measure.run([*opt, f"-passes={instrument}", *files])
            flags: Command = ["-fprofile-instr-generate", folder / "a.bc"]
            _train([self.link[0], *flags, *self.link[1:]], self.run, folder)

        key = (self.folder.name, instrument, content_digest(plugin()))
        return cached("survey-counts", key, make) / "profdata"


def _simplify(folder: Path) -> None:
    for prefix in ("", "bare-"):
        files = [f"{prefix}source.bc", "-o", f"{prefix}ssa.bc"]
        measure.run([llvm("opt"), f"-passes={SIMPLIFY}", *files], cwd=folder)


def of_program(program: Program) -> SurveyInput:
    modules = {
        "source.bc": corpus.linked_bitcode(program, profiled=True),
        "bare-source.bc": corpus.linked_bitcode(program),
    }

    def make(folder: Path) -> None:
        for name, module in modules.items():
            (folder / name).write_bytes(module.read_bytes())
        _simplify(folder)

    return SurveyInput(
        cached(f"{program.name}-survey", (modules, SIMPLIFY), make),
        (corpus.compiler(program), *program.libraries),
        lambda executable, env: corpus.run(program, executable, "train", env),
    )


def generated(shape: Shape, size: int) -> SurveyInput:
    def run(executable: Path, env: Mapping[str, str]) -> None:
        measure.run([executable], env=env)

    def make(folder: Path) -> None:
        clang: Command = [llvm("clang"), folder / "a.c"]
        write_lines(folder / "a.c", shape.program(size))
        counts = _train([*clang, "-fprofile-instr-generate"], run, folder)
        emit: Command = [*clang, *UNOPTIMISED, "-c", "-o"]
        measure.run([*emit, folder / "source.bc", f"-fprofile-instr-use={counts}"])
        measure.run([*emit, folder / "bare-source.bc"])
        _simplify(folder)

    key = (content_digest(Path(__file__)), shape.lines.__name__, size, clang_version())
    folder = cached("generated-survey", key, make)
    return SurveyInput(folder, (llvm("clang"),), run)
