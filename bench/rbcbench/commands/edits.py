"""Replays edits to a program under Ninja, and runs its test workload after each.

The edits are made by rule, from a seed. Most add a check to a function, some add a
function, and some change a header. The totals are CPU seconds, with the first build
and its test. rbc starts with an empty .rbc folder, and tests under `rbc run`.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .. import corpus, debian, measure
from ..corpus import Program
from ..measure import BenchError, Command
from ..toolchain import built

WAYS = {"stock": "-O2", "-O1": "-O1", "-O0": "-O0", "rbc": "-O2"}
SANITIZERS: dict[str, list[str]] = {
    "none": [],
    "ASan and UBSan": ["-fsanitize=address,undefined"],
}
# The opening brace of a function that is defined at the left margin.
BODY = re.compile(rb"^[A-Za-z_][^\n;=#]*\)(?: const)?\s*\{", re.MULTILINE)
CHECK = b" { static volatile int failed; if (failed) __builtin_trap(); }"
NEW_FUNCTION = b"""
int added_%d(const char *text) {
  int digits = 0;
  for (; *text; ++text)
    digits += *text >= '0' && *text <= '9';
  return digits;
}
"""
NINJA_RULES = """\
rule compile
  command = $clang -MD -MF $out.d -c $in -o $out
  depfile = $out.d
  deps = gcc
rule link
  command = $clang -fuse-ld=lld $in $libraries -o $out
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--program", choices=corpus.PROGRAMS, default="lua")
    parser.add_argument("--edits", type=measure.positive, default=20, metavar="N")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-sanitizers", action="store_true", help="leave those out")


@dataclass
class Way:
    """One of the build folders, and the time that it has taken."""

    name: str
    launcher: Command
    build_seconds: float = 0
    test_seconds: float = 0

    def configure(self, program: Program, tree: Path, flags: list[str]) -> None:
        clang = [*self.launcher, corpus.compiler(program), "-w", *program.flags]
        folder = f"out{self.name}"
        objects = {
            f"{folder}/{corpus.output_name(source, '.o')}": source
            for source in corpus.sources(program)
        }
        lines = [
            f"builddir = {folder}",
            f"clang = {measure.quote([*clang, WAYS[self.name], *flags])}",
            f"libraries = {measure.quote(program.libraries)}",
            NINJA_RULES,
            *(f"build {out}: compile {source}" for out, source in objects.items()),
            f"build {folder}/program: link {' '.join(objects)}\n",
        ]
        (tree / f"out{self.name}.ninja").write_text("\n".join(lines))

    def build_and_test(self, program: Program, tree: Path) -> str:
        """Gives a hash of what the test wrote."""
        ninja = ["ninja", "-j1", "-f", f"out{self.name}.ninja"]
        self.build_seconds += measure.run(ninja, cwd=tree).seconds
        command = [*self.launcher, "run", "--"] if self.launcher else []
        command.append(tree / f"out{self.name}/program")
        env = {"RBC_DIR": str(tree / ".rbc"), "ASAN_OPTIONS": "detect_leaks=0"}
        seconds, output = corpus.execute(program, command, "test", env)
        self.test_seconds += seconds
        return output


def make_edits(program: Program, tree: Path, count: int, seed: int) -> Iterator[None]:
    """Stops before the first edit, and after each."""
    choose = random.Random(seed).choice
    sources = [tree / source for source in corpus.sources(program)]
    headers = sorted({h for source in sources for h in source.parent.glob("*.h")})
    yield
    for number in range(count):
        bodies = [(s, m.end()) for s in sources for m in BODY.finditer(s.read_bytes())]
        path, place = choose(bodies)
        text = path.read_bytes()
        if number % 7 == 2 and headers:
            path = choose(headers)
            path.write_bytes(path.read_bytes() + b"\n#define ADDED_%d 1\n" % number)
        elif number % 7 == 4:
            path.write_bytes(text + NEW_FUNCTION % number)
        else:
            path.write_bytes(text[:place] + CHECK + text[place:])
        yield


def replay(args: argparse.Namespace, flags: list[str]) -> list[Way]:
    program, rbc = corpus.PROGRAMS[args.program], built("bin/rbc")
    ways = [Way(name, [rbc] if name == "rbc" else []) for name in WAYS]
    with tempfile.TemporaryDirectory(prefix="rbc-edits-") as scratch:
        tree = Path(scratch, "tree")
        shutil.copytree(corpus.source_tree(program), tree)
        measure.run([rbc, "init"], cwd=tree)
        for way in ways:
            way.configure(program, tree, flags)
        for number, _ in enumerate(make_edits(program, tree, args.edits, args.seed)):
            measure.progress(f"Edit {number} of {args.edits}")
            outputs = {way.name: way.build_and_test(program, tree) for way in ways}
            if outputs["rbc"] != outputs["stock"]:
                raise BenchError(f"after edit {number}, rbc's output is not stock's")
    return ways


def run(args: argparse.Namespace) -> int:
    debian.install("ninja-build")
    rows, is_lowest = [], True
    for label in ["none"] if args.no_sanitizers else SANITIZERS:
        totals = {}
        for way in replay(args, SANITIZERS[label]):
            totals[way.name] = way.build_seconds + way.test_seconds
            times = way.build_seconds, way.test_seconds, totals[way.name]
            rows.append([label, way.name, *(f"{time:.1f}" for time in times)])
        is_lowest &= totals["rbc"] == min(totals.values())
    header = ["Sanitizers", "Build", "Building, s", "Testing, s", "Total, s"]
    measure.print_table(header, rows, labels=2)
    return 0 if is_lowest else 1
