"""Shows what frequent-path LICM does to one C program.

Compiles it at -O0 and profiles it. Builds it without the pass, with fplicm<basic>
and with fplicm, and checks that output and exit status agree. Prints the hoists,
the IR instructions executed (phis aside) and the times, and draws the CFG of each
changed function. Without Graphviz, the CFGs stay .dot files.
"""

import argparse
import functools
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from .. import measure
from ..measure import BenchError
from ..toolchain import llvm, plugin

VARIANTS = {"before": "verify", "basic": "fplicm<basic>", "chains": "fplicm"}
REPETITIONS = 2
# A small loop's time varies by a fifth with its place in a cache line, which is
# more than a hoist may gain. So each build is timed after this many bytes of padding.
PADDINGS = (0, 16, 32, 48)

COUNTER = r"""
#include <stdio.h>
#include <stdlib.h>
unsigned long long __rbc_executed;
__attribute__((destructor)) static void save(void) {
  fprintf(fopen(getenv("RBC_EXECUTED"), "w"), "%llu", __rbc_executed);
}
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--mem2reg", action="store_true", help="run mem2reg first")
    parser.add_argument("--cflags", default="", help="as in --cflags='-Iinc -DN=9'")
    parser.add_argument("--stdin", type=Path, help="a file for the program to read")
    parser.add_argument("--missed", action="store_true", help="print refusals too")
    parser.add_argument(
        "-o", "--output", type=Path, help="a folder (default: NAME.fplicm)"
    )
    parser.add_argument("source", type=Path, metavar="FILE.c")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="of the program")


def count_instructions(ir: str) -> str:
    """Makes each block add its length to a counter."""

    def instrument(block: re.Match[str]) -> str:
        length = len(re.findall(r"^  [^ \]]", block[2], re.M))
        add = f"atomicrmw add ptr @__rbc_executed, i64 {length} monotonic"
        return f"{block[1]}  %rbc.{block.start()} = {add}\n{block[2]}"

    label_and_phis = r"^[^\s;]+:.*\n(?:  \S+ = phi .*\n)*"
    counted = re.sub(rf"({label_and_phis})((?:  .*\n)+)", instrument, ir, flags=re.M)
    return counted + "@__rbc_executed = external global i64\n"


@dataclass(frozen=True)
class Experiment:
    folder: Path
    cflags: list[str]
    arguments: list[str]
    stdin: Path | None

    def opt(self, passes: str, source: str, output: str, *options: str) -> str:
        """Turns one .ll file of the folder into another. Returns the remarks."""
        command: measure.Command = [llvm("opt"), f"-load-pass-plugin={plugin()}"]
        files = [f"{source}.ll", "-S", "-o", f"{output}.ll"]
        return measure.run(
            [*command, f"-passes={passes}", *options, *files], cwd=self.folder
        ).stderr

    def link(self, name: str, *extra: str | Path) -> None:
        program = self.folder / name
        files: measure.Command = [f"{program}.ll", *extra, "-o", program]
        measure.run([llvm("clang"), "-w", *files, *self.cflags, "-O0", "-lm"])

    def execute(self, name: str, **env: str) -> measure.Result:
        # The same path each time, in case the program prints it.
        program = self.folder / "program"
        program.unlink(missing_ok=True)
        program.symlink_to(name)
        result = measure.run(
            [program, *self.arguments],
            env=env,
            stdin=self.stdin,
            stdout=self.folder / f"{name}.out",
            check=False,
        )
        if result.status < 0:
            raise BenchError(f"{self.folder / name}: ended by signal {-result.status}")
        return result

    def profile(self, source: Path, mem2reg: bool) -> None:
        """Makes profiled.ll."""
        flags = ["-O0", "-Xclang", "-disable-O0-optnone", "-fno-discard-value-names"]
        flags += ["-gline-tables-only", "-S", "-emit-llvm", "-o"]
        measure.run(
            [llvm("clang"), *self.cflags, source, *flags, self.folder / "source.ll"]
        )
        passes = "mem2reg,loop-simplify" if mem2reg else "loop-simplify"
        self.opt(f"inferattrs,function({passes})", "source", "source")
        self.opt("pgo-instr-gen,instrprof", "source", "training")
        self.link("training", "-fprofile-instr-generate")
        self.execute("training", LLVM_PROFILE_FILE=str(self.folder / "raw"))
        merge = ["merge", "raw", "-o", "counts"]
        measure.run([llvm("llvm-profdata"), *merge], cwd=self.folder)
        self.opt("pgo-instr-use", "source", "profiled", "-pgo-test-profile-file=counts")

    def behaviour(self, name: str) -> tuple[int, str, bytes]:
        result = self.execute(name)
        return result.status, result.stderr, (self.folder / f"{name}.out").read_bytes()

    def place(self, name: str) -> None:
        """Links a build once for each padding."""
        code, padding = self.folder / f"{name}.o", self.folder / "padding.s"
        source = self.folder / f"{name}.ll"
        measure.run([llvm("clang"), "-w", "-O0", "-c", source, "-o", code])
        for size in PADDINGS:
            padding.write_text(f".text\n.p2align 6\n.skip {size}\n")
            program = self.folder / f"{name}+{size}"
            link: measure.Command = ["-z", "noexecstack", padding, code, "-o", program]
            measure.run([llvm("clang"), "-w", *link, *self.cflags, "-lm"])

    def seconds(self, name: str) -> float:
        return min(self.execute(f"{name}+{size}").seconds for size in PADDINGS)

    def executed(self, name: str) -> int:
        ir = (self.folder / f"{name}.ll").read_text()
        (self.folder / "counting.ll").write_text(count_instructions(ir))
        (self.folder / "counter.c").write_text(COUNTER)
        self.link("counting", self.folder / "counter.c")
        total = self.folder / "executed"
        self.execute("counting", RBC_EXECUTED=str(total))
        return int(total.read_text())

    def draw(self, name: str, functions: set[str]) -> None:
        prefix = f"-cfg-dot-filename-prefix={name}"
        self.opt("dot-cfg", name, "drawn", prefix, "-cfg-weights")
        for graph in sorted(self.folder.glob(f"{name}.*.dot")):
            if graph.stem.removeprefix(f"{name}.") in functions:
                picture = graph.with_suffix(".svg") if shutil.which("dot") else graph
                if picture != graph:
                    measure.run(["dot", "-Tsvg", graph, "-o", picture])
                print(picture)


def run(args: argparse.Namespace) -> int:
    if not args.source.is_file():
        raise BenchError(f"{args.source}: no such file")
    folder = (args.output or Path(f"{args.source.stem}.fplicm")).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    trial = Experiment(folder, shlex.split(args.cflags), args.arguments, args.stdin)
    trial.profile(args.source, args.mem2reg)

    hoists, changed = {}, set()
    for name, passes in VARIANTS.items():
        options = ["-pass-remarks=fplicm", "-pass-remarks-output=remarks"]
        options += ["-pass-remarks-missed=fplicm"] if args.missed else []
        if remarks := trial.opt(passes, "profiled", name, *options):
            print(f"{passes}:\n{remarks}")
        hoists[name] = remarks.count(": hoisted ")
        changed |= set(
            re.findall(
                r"^Name: +LoopChanged$.*?^Function: +(\S+)",
                (folder / "remarks").read_text(),
                re.M | re.S,
            )
        )
        trial.link(name)

    expected = trial.behaviour("before")
    for name in VARIANTS:
        if trial.behaviour(name) != expected:
            cause = "from run to run" if name == "before" else "from that of before"
            raise BenchError(f"{folder / name}: output or exit status differs {cause}")
    print("The outputs agree.\n")

    for name in VARIANTS:
        trial.place(name)
    jobs = {name: functools.partial(trial.seconds, name) for name in VARIANTS}
    seconds = measure.fastest(jobs, REPETITIONS)
    rows = [
        [name, str(count), f"{trial.executed(name):,}", f"{seconds[name] * 1000:.1f}"]
        for name, count in hoists.items()
    ]
    measure.print_table(["Build", "Hoists", "Instructions run", "CPU ms"], rows)
    for name in VARIANTS:
        trial.draw(name, changed)
    return 0
