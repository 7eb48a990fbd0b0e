"""Runs bench/tools/EstimateBench.cpp on the corpus."""

import functools
import json
from pathlib import Path
from typing import Any

from . import measure
from .cache import cached
from .toolchain import llvm, plugin

# The estimate has to serve clang's output, and the same once it is in SSA form.
FORMS = ("unoptimised", "ssa")


@functools.cache
def _tool() -> Path:
    build = plugin().parents[1]
    measure.run(["cmake", "--build", build, "--target", "rbc-estimate-bench"])
    return build / "bin/rbc-estimate-bench"


def query(module: Path, *flags: str) -> Any:
    return json.loads(measure.run([_tool(), *flags, module]).stdout)


def in_form(name: str, module: Path, form: str) -> Path:
    """The unoptimised `module` of the program `name`, in one of FORMS."""
    if form == "unoptimised":
        return module

    def make(folder: Path) -> None:
        passes = "-passes=sroa<preserve-cfg>"
        measure.run([llvm("opt"), passes, module, "-o", folder / module.name])

    return cached(f"{name}-ssa", module, make) / module.name


def print_scores(scores: dict[str, Any]) -> None:
    """Takes the tool's -score for each program, and adds their mean."""
    columns = [("miss_rate", who) for who in ("rbc", "llvm", "plain", "best")]
    columns += [
        (figure, who)
        for figure in ("hot_quarter", "hot_quarter_per_function")
        for who in ("rbc", "llvm")
    ]
    rows = {
        name: [score[who][figure] for figure, who in columns]
        for name, score in scores.items()
    }
    rows["mean"] = [sum(column) / len(scores) for column in zip(*rows.values())]
    header = ["Program", "Miss rate", "LLVM", "Plain", "Best"]
    header += ["Hot quarter", "LLVM", "Per function", "LLVM"]
    measure.print_table(
        header, [[name, *(f"{x:.1%}" for x in row)] for name, row in rows.items()]
    )
