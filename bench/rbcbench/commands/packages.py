"""Builds Debian's packages with their own build systems, and runs their own tests.

Only CC and CFLAGS differ between the builds, and rbc's flags come from pkg-config.
Training is much narrower than the tests, so they also run code that it left cold.
"""

import argparse
import re
import shlex
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .. import debian, measure, toolchain
from ..cache import cached
from ..differential.recipes import PACKAGES
from ..measure import BenchError

TRAINING = {name: package.train for name, package in PACKAGES.items() if package.train}


@dataclass(frozen=True)
class Outcome:
    build_seconds: float
    tests_passed: int
    findings: str
    objects: dict[Path, bytes]


def shell(command: str, tree: Path, flags: str, **more: str) -> measure.Result:
    env = {"CC": "clang-22", "CFLAGS": f"-O2 {flags}", "CCACHE_DISABLE": "1", **more}
    return measure.run(["sh", "-c", f"({command}) >&2"], cwd=tree, env=env)


def build(name: str, tree: Path, flags: str) -> float:
    """Builds in a new `tree`, and gives the CPU time without that of configuring."""
    shutil.rmtree(tree, ignore_errors=True)
    debian.unpack(debian.source_package(name), tree)
    shell(PACKAGES[name].configure, tree, flags)
    return shell(PACKAGES[name].build, tree, flags).seconds


def profile(name: str, tree: Path) -> Path:
    def make(folder: Path) -> None:
        flags = "-fprofile-instr-generate"
        counts = tree.parent / "counts"
        build(name, tree, flags)
        shell(TRAINING[name], tree, flags, LLVM_PROFILE_FILE=f"{counts}/%m")
        merge: measure.Command = [toolchain.llvm("llvm-profdata"), "merge", counts]
        measure.run([*merge, "-o", folder / "a.profdata"])

    key = (debian.source_package(name).name, PACKAGES[name], toolchain.clang_version())
    return cached(f"{name}-training", key, make) / "a.profdata"


def build_and_test(name: str, tree: Path, flags: str) -> Outcome:
    package = PACKAGES[name]
    seconds = build(name, tree, flags)
    objects = {file: file.read_bytes() for file in tree.rglob("*.o")}
    said = shell(package.test, tree, flags).stderr
    return Outcome(
        seconds,
        len(re.findall(package.passed, said, re.MULTILINE)),
        (tree / package.findings).read_text() if package.findings else "",
        objects,
    )


def pkg_config(*query: str) -> str:
    env = {"PKG_CONFIG_PATH": str(toolchain.built("lib/pkgconfig"))}
    return measure.run(["pkg-config", *query, "rbc"], env=env).stdout.strip()


def compare(name: str) -> list[str]:
    debian.install("pkgconf", *PACKAGES[name].needs)
    with tempfile.TemporaryDirectory(prefix="rbc-package-") as scratch:
        tree = Path(scratch, name)
        use = f"-fprofile-instr-use={shlex.quote(str(profile(name, tree)))}"
        measure.progress(f"Building and testing {name}")
        stock = build_and_test(name, tree, f"{use} {pkg_config('--variable=warnings')}")
        rbc = build_and_test(name, tree, f"{use} {pkg_config('--cflags')}")
    if rbc.objects == stock.objects:
        raise BenchError(f"{name}: the flags did not reach the compiler")
    if rbc.findings != stock.findings:
        raise BenchError(f"{name}: configuring found other things with rbc")
    if not 0 < stock.tests_passed == rbc.tests_passed:
        raise BenchError(
            f"{name}: {rbc.tests_passed} tests passed with rbc, "
            f"and {stock.tests_passed} with stock"
        )
    return [
        name,
        PACKAGES[name].system,
        str(rbc.tests_passed),
        f"{stock.build_seconds:.1f}",
        f"{rbc.build_seconds:.1f}",
        f"{rbc.build_seconds / stock.build_seconds:.2f}",
    ]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--packages", nargs="+", choices=TRAINING, default=TRAINING)


def run(args: argparse.Namespace) -> int:
    header = ["Package", "Built by", "Tests passed", "Stock, s", "rbc, s", "Ratio"]
    measure.print_table(header, [compare(name) for name in args.packages], labels=2)
    return 0
