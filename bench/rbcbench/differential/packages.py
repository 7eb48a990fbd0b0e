"""Runs the corpus's workloads, and the test suites that its packages ship."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import corpus, debian, measure
from ..cache import cached
from ..corpus import Program
from ..measure import BenchError
from ..program import WORKLOADS
from ..toolchain import Rbc, llvm
from .configurations import Trial, stock_flags
from .profiles import write_profile
from .recording import Compile
from .verdict import DIFFERS, NO_COMPILE, Failure


@dataclass(frozen=True)
class Suite:
    """A shell script that prints results, which must equal those of stock.

    It runs in a copy of the source tree. $PROGRAM is the built program, and $CC
    the compiler with its flags.
    """

    script: str
    needs: tuple[str, ...] = ()


# Debian's Lua has no tests, and nlohmann-json is only used as a header.
SUITES = {
    "sqlite": Suite(
        """make -s -f main.mk TOP=. BCC=clang-22 TCC="$CC" LIBTCL='-ltcl -lz -lm' \
            TCL_FLAGS=-I/usr/include/tcl OPTS=-DSQLITE_NO_SYNC \
            amalgamation-testfixture >&2
        # The core files only: the whole suite takes minutes, and refuses root.
        ./testfixture test/permutations.test veryquick $(printf '%s.test ' \
            select1 select3 select4 select6 where where2 join join2 expr func2 index \
            insert update delete trigger1 trigger2 window1 with1 json101 fkey1 alter \
            view vacuum collate1 cast) --verbose=0 |
            sed -n 's/ tests on .*//p; /^!Failures on/p'""",
        needs=("make", "tcl-dev", "zlib1g-dev"),
    ),
    "zstd": Suite(
        """$CC -DZSTD_DISABLE_ASM -DZSTD_MULTITHREAD -DXXH_NAMESPACE=ZSTD_ -pthread \
            -Ilib -Ilib/common -Ilib/compress -Ilib/dictBuilder -Iprograms \
            lib/common/*.c lib/compress/*.c lib/decompress/*.c lib/dictBuilder/*.c \
            programs/util.c programs/timefn.c programs/datagen.c tests/fuzzer.c
        ./a.out -s1 -t1 -i200 --no-big-tests
        echo passed"""
    ),
    "bzip2": Suite(
        """for n in 1 2 3; do
            "$PROGRAM" -$n <sample$n.ref | cmp - sample$n.bz2
            "$PROGRAM" -d <sample$n.bz2 | cmp - sample$n.ref
        done
        echo passed"""
    ),
    "byacc": Suite(
        """cp "$PROGRAM" yacc
        cd test
        sh run_test.sh | grep -E '^\\.\\.\\.(ok|diff|not found)'"""
    ),
    "ncompress": Suite(
        """cp "$PROGRAM" compress
        sh tests/runtests.sh >&2
        echo passed"""
    ),
    "tinyxml2": Suite(
        """$CC tinyxml2.cpp xmltest.cpp
        ./a.out | grep -E '^(Pass|\\[fail)'"""
    ),
}


def _run_suite(program: Program, clang: Sequence[str], executable: Path) -> str:
    suite = SUITES[program.name]
    debian.install(*suite.needs)
    with tempfile.TemporaryDirectory(prefix="rbc-suite-") as scratch:
        tree = Path(scratch, "tree")
        shutil.copytree(corpus.source_tree(program), tree, symlinks=True)
        env = {"CC": " ".join([*clang, "-w"]), "PROGRAM": str(executable)}
        command = ["sh", "-ec", suite.script]
        return measure.run(command, cwd=tree, env=env, cpu_limit=1800).stdout


def _stock_results(program: Program) -> str:
    def make(folder: Path) -> None:
        executable = corpus.cached_executable(program, "stock", ["-O2"])
        results = _run_suite(program, [str(llvm(program.driver)), "-O2"], executable)
        if not results:
            raise BenchError(f"{program.name}'s test suite gives no results with stock")
        (folder / "results").write_text(results)

    key = (corpus.build_key(program), SUITES[program.name])
    return (cached(f"{program.name}-suite", key, make) / "results").read_text()


def _findings(
    program: Program, clang: Sequence[str], flags: Sequence[str], folder: Path
) -> Iterator[str]:
    tree = corpus.source_tree(program)
    for source in corpus.sources(program):
        job = Compile(tree, program.driver, (*program.flags, *flags), source)
        stock = job.run(job.stock, folder / "stock.o")
        for finding in job.compare(stock, job.run(clang, folder / "rbc.o")).findings:
            yield f"{source}: {finding}"


def check(
    program: Program, trial: Trial, rbc: Rbc, folder: Path, suites: bool
) -> Failure | None:
    profile = []
    if trial.profile != "none":
        file = folder / "a.profdata"
        write_profile(corpus.profile(program, trial.profile), trial.distortion, file)
        profile.append(f"{corpus.USE_FLAG[trial.profile]}={file}")
    expected = _stock_results(program) if suites and program.name in SUITES else None

    for configuration in trial.configurations:
        clang = rbc.clang(*configuration, *profile, driver=program.driver)
        symptom = NO_COMPILE
        try:
            executable = corpus.build(program, [], folder, clang=clang).executable
            symptom = DIFFERS
            for workload in WORKLOADS:
                corpus.run(program, executable, workload)
            if expected:
                results = _run_suite(program, clang, executable)
                if results != expected:
                    lines = set(results.splitlines()) ^ set(expected.splitlines())
                    raise BenchError("\n".join(["Its suite differs:", *sorted(lines)]))
        except BenchError as error:
            return Failure(symptom, configuration, f"{error}\n")
        if trial.compares_objects:
            flags = [*stock_flags(configuration), *profile]
            if findings := list(_findings(program, clang, flags, folder)):
                return Failure.from_findings(findings, configuration)
    return None
