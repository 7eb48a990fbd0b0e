"""Programs beyond the corpus, whose counts can test or train the static estimate.

They are never timed or compared with stock, so a short run is all that they need.
"""

import math
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import corpus, measure
from .cache import cached
from .generate import Source, write_bytes, write_lines
from .program import Program, Runs, Workload
from .toolchain import llvm


def _reads(source: Source, genome: str) -> Iterator[str]:
    for number in range(1500):
        start = source.randrange(len(genome) - 150)
        yield f">read{number}"
        yield source.mutate(genome[start:][:150], "ACGT", 0.04)


def _samples(source: Source) -> Iterator[str]:
    for _ in range(1000):
        point = [source.gauss(0, 1) for _ in range(12)]
        label = int(math.sin(2 * point[0]) + point[1] * point[2] > 0)
        kept = (f"{i + 1}:{x:.3f}" for i, x in enumerate(point) if abs(x) > 0.2)
        yield f"{label} {' '.join(kept)}"


def _build_rules(source: Source) -> Iterator[str]:
    yield "rule cc\n  command = cc $flags -c $in -o $out\n  description = CC $out"
    names = [f"{source.word()}/{source.word()}{number}.o" for number in range(2000)]
    for number, name in enumerate(names):
        inputs = " ".join(source.sample(names[:number], min(number, 4)))
        yield f"build {name}: cc in/text | {inputs}\n  flags = -D{source.word()}"


def _write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    write_bytes(folder / "text", 200_000, lambda: source.paragraph().encode())
    write_bytes(folder / "archive", 400_000, source.archive_member)
    points = [" ".join(f"{source.random():.6f}" for _ in "xyz") for _ in range(4000)]
    write_lines(folder / "points", points)
    genome = "".join(source.choices("ACGT", k=30_000))
    genome += source.mutate(genome, "ACGT", 0.05)
    write_lines(folder / "genome", [">genome", genome])
    write_lines(folder / "reads", _reads(source, genome))
    write_lines(folder / "samples", _samples(source))
    write_lines(folder / "rules", _build_rules(source))
    return []


@dataclass(frozen=True)
class ExtraProgram:
    program: Program
    # A shell script. `run` is the program, `tree` its sources and `in` the inputs.
    script: str


def _package(
    name: str,
    sources: str,
    script: str,
    flags: str = "",
    prepare: str = "",
    cxx: bool = False,
) -> ExtraProgram:
    program = Program(
        name=name,
        source_package=name,
        sources=tuple(sources.split()),
        flags=("-Wno-everything", *flags.split()),
        libraries=("-lm", "-lz"),
        needs=("libsimde-dev", "zlib1g-dev"),
        prepare=prepare,
        write_inputs=_write_inputs,
        cxx=cxx,
    )
    return ExtraProgram(program, script)


ROUND_TRIP = "./run <in/archive >packed; ./run -d <packed"

EXTRA_PROGRAMS = (
    _package(
        "bwa",
        "*.c",
        "./run index -p index in/genome; ./run mem index in/reads; "
        "./run aln index in/reads; ./run bwasw index in/reads",
        prepare="rm example.c",
    ),
    _package(
        "fairymax",
        "fairymax.c",
        r"printf 'xboard\nnew\nsd 4\ngo\ngo\ngo\ngo\ngo\ngo\ngo\ngo\nquit\n' |"
        "./run 20 tree/data/fmax.ini",
        flags="-std=gnu89",
    ),
    _package(
        "giflib",
        "gif2rgb.c ?gif_lib.c gif_err.c gif_hash.c gifalloc.c getarg.c q*.c open*.c",
        "./run -1 -o picture tree/pic/porsche.gif; ./run -1 -s 320 200 picture",
    ),
    _package(
        "glpk",
        "examples/glpsol.c src/*/*.c",
        "for model in color dist egypt gap jssp magic prod queens; do "
        "./run -m tree/examples/$model.mod --cuts; done; "
        "./run --interior -m tree/examples/egypt.mod",
        flags="-Isrc -Isrc/amd -Isrc/api -Isrc/bflib -Isrc/colamd -Isrc/draft "
        "-Isrc/env -Isrc/intopt -Isrc/minisat -Isrc/misc -Isrc/mpl -Isrc/npp "
        "-Isrc/proxy -Isrc/simplex -Isrc/zlib",
        prepare="rm src/proxy/main.c",
    ),
    _package(
        "libsvm",
        "svm.cpp svm-train.c",
        "./run -v 3 in/samples; ./run -s 3 in/samples model",
        cxx=True,
    ),
    _package(
        "lz4",
        "lib/*.c programs/*.c",
        f"{ROUND_TRIP}; ./run -9 <in/archive; ./run -12 <in/text",
        flags="-Ilib",
    ),
    _package(
        "lzip",
        "*.cc",
        f"{ROUND_TRIP}; ./run -0 <in/text",
        flags='-DPROGVERSION="1"',
        cxx=True,
    ),
    _package(
        "md4c",
        "src/*.c md2html/*.c",
        "cat tree/*.md tree/test/*.txt | ./run --github",
        flags="-Isrc -DMD_VERSION_MAJOR=0 -DMD_VERSION_MINOR=0 -DMD_VERSION_RELEASE=0",
    ),
    _package(
        "metis",
        "libmetis/*.c GKlib/*.c programs/*gpmetis.c programs/io.c programs/stat.c",
        "cp tree/graphs/4elt.graph graph; ./run graph 16; ./run -ptype=rb graph 4",
        flags='-DNDEBUG -DNDEBUG2 -DLINUX -DSVNINFO="" -IGKlib -Iinclude -Ilibmetis',
    ),
    _package(
        "ninja-build",
        "src/*.cc",
        "./run -n -f in/rules; ./run -f in/rules -t commands",
        flags="-DNDEBUG",
        prepare="cd src; rm *test.cc *bench.cc *win32.cc *.in.cc *main-* browse.cc -f",
        cxx=True,
    ),
    _package(
        "pcre2",
        "src/*.c",
        r"for pattern in '\b(\w+) \1\b' '[A-Z][a-z]*ing\s+(st|tr).*?\.' '(?i)e{2,}r'; "
        'do ./run -o "$pattern" in/text || test $? = 1; done',
        flags="-DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_PCRE2_8 "
        "-DHAVE_UNISTD_H -DHAVE_MEMMOVE -DHAVE_STRERROR -Isrc -Isrc/included",
        prepare="cd src; mv config.h.generic config.h; mv pcre2.h.generic pcre2.h; "
        "mv pcre2_chartables.c.dist pcre2_chartables.c; mkdir included; "
        "mv *jit_m* *ucptables.c included; "
        "rm *test.c *demo.c *dftables.c *fuzz* *printint.c",
    ),
    _package("peg", "src/leg.c src/tree.c src/compile.c", "./run tree/src/leg.leg"),
    _package(
        "potrace",
        "src/*.c",
        "for kind in svg eps pgm; do ./run -b $kind <tree/check/data/data1.pgm; done",
        flags='-DVERSION="1" -DPOTRACE="potrace" -DHAVE_INTTYPES_H',
        prepare="rm src/mkbitmap.c src/potracelib_demo.c src/getopt*.c",
    ),
    _package(
        "qhull",
        "src/libqhull_r/*.c src/qhull/unix_r.c",
        "(echo 3 4000; cat in/points) | ./run d Qt i",
        flags="-Isrc",
    ),
    _package(
        "tcc",
        "tcc.c",
        "for file in tcc.c tests/tcctest.c; do "
        "./run -w -Btree -Itree -I/usr/include/$(uname -m)-linux-gnu "
        "-c tree/$file -o object; done",
        prepare="./configure --cc=clang-22",
    ),
    _package(
        "tinyscheme",
        "scheme.c",
        "echo '(define (f n) (if (< n 2) (list n) (append (f (- n 1)) (f (- n 2)))))"
        "(display (map number->string (f 17)))' | cat tree/init.scm - >all; ./run all",
        flags="-DUSE_DL=0",
    ),
    _package(
        "ucpp",
        "assert.c cpp.c eval.c lexer.c macro.c mem.c nhash.c",
        "./run -I /usr/include -o all.i tree/cpp.c || test -s all.i",
        flags="-DSTAND_ALONE -DUCPP_CONFIG",
    ),
    _package(
        "voro++",
        "src/voro++.cc src/cmd_line.cc",
        "nl in/points >cells; ./run -c '%i %v %n %f' 0 1 0 1 0 1 cells",
        prepare="sed -i 's/\"voro++.cc\"/\"voro++.hh\"/' src/cmd_line.cc",
        cxx=True,
    ),
    _package("zlib", "*.c test/minigzip.c", ROUND_TRIP, flags="-I. -DHAVE_UNISTD_H"),
    _package("zopfli", "src/zopfli/*.c", "./run --i2 -c in/text"),
)


def _counted_bitcode(extra: ExtraProgram) -> Path:
    """The whole program, unoptimised, with the front end's counts of its script."""
    program = extra.program

    def make(folder: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="rbc-extra-") as name:
            scratch = Path(name)
            counting = [corpus.INSTRUMENT_FLAG["frontend"]]
            built = corpus.build(program, counting, scratch / "build", counting)
            (scratch / "run").symlink_to(built.executable)
            (scratch / "tree").symlink_to(corpus.source_tree(program))
            (scratch / "in").symlink_to(corpus.inputs(program, "train").folder)
            measure.run(
                ["sh", "-ec", extra.script],
                cwd=scratch,
                env={"LLVM_PROFILE_FILE": str(scratch / "%m.profraw")},
                stdout=scratch / "output",
                cpu_limit=corpus.RUN_CPU_LIMIT,
            )
            profile = scratch / "merged.profdata"
            raw = scratch.glob("*.profraw")
            measure.run([llvm("llvm-profdata"), "merge", *raw, "-o", profile])
            flags = [f"{corpus.USE_FLAG['frontend']}={profile}"]
            files = corpus.write_bitcode(program, flags, scratch)
            measure.run([llvm("llvm-link"), *files, "-o", folder / "counted.bc"])

    key = (corpus.build_key(program), extra.script)
    return cached(f"{program.name}-counted", key, make) / "counted.bc"


def counted_modules() -> dict[str, Path]:
    return {extra.program.name: _counted_bitcode(extra) for extra in EXTRA_PROGRAMS}
