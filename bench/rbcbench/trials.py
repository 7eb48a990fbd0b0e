"""Compiles a program as one module in many ways, and measures each result."""

import functools
import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import corpus, measure, toolchain
from .cache import content_digest
from .corpus import Program

LEVELS = range(7)
MACHINE = "impact-8"


@dataclass(frozen=True)
class Trial:
    optimiser_seconds: float
    run_seconds: float
    cycles: int | None
    # How many instructions got each level.
    levels: list[int]


def _cycles(program: Program, options: str, folder: Path) -> int:
    statistics = folder / "statistics.json"
    command: measure.Command = [
        toolchain.built("bin/rbc-sim"),
        f"-mdes={MACHINE}",
        f"-stats-file={statistics}",
        *(f"-rbc-{option}" for option in options.split()),
        corpus.linked_bitcode(program, profiled=True),
        "--",
    ]
    corpus.execute(program, command, "train")
    return int(json.loads(statistics.read_text())["cycles"])


def _levels(plan: Path) -> list[int]:
    regions = json.loads(plan.read_text())["modules"][0]["regions"]
    return [
        sum(r["size"]["instructions"] for r in regions if r["level"] == level)
        for level in LEVELS
    ]


def run_trials(
    program: Program, settings: Sequence[str], repetitions: int, simulate: bool
) -> dict[str, Trial]:
    """A trial for each of `settings`, which are rbc's options with spaces between."""
    bitcode = corpus.linked_bitcode(program, profiled=True)
    with tempfile.TemporaryDirectory(prefix="rbc-build-") as scratch:
        folder = Path(scratch)
        names = {options: folder / str(n) for n, options in enumerate(["", *settings])}

        def compile_with(options: str) -> float:
            name = names[options]
            rbc = toolchain.rbc_flags(*options.split(), f"write-plan={name}.json")
            flags = ["-O2", *rbc] if options else ["-O0"]
            command: measure.Command = [corpus.compiler(program), *flags, "-c", bitcode]
            return measure.run([*command, "-o", f"{name}.o"]).seconds

        # Short compiles are the noisy ones, and cheap to repeat.
        builds = repetitions if compile_with("") < 0.1 else 1
        jobs = {options: functools.partial(compile_with, options) for options in names}
        seconds = measure.fastest(jobs, builds)

        # Settings that give the same code share one timing.
        codes = {s: content_digest(names[s].with_suffix(".o")) for s in settings}
        runs = {}
        for code, options in {code: s for s, code in codes.items()}.items():
            name = names[options]
            corpus.link(program, [name.with_suffix(".o")], name)
            runs[code] = functools.partial(corpus.run, program, name, "test")
        run_seconds = measure.fastest(runs, repetitions)

        return {
            options: Trial(
                max(seconds[options] - seconds[""], 0),
                run_seconds[codes[options]],
                _cycles(program, options, folder) if simulate else None,
                _levels(names[options].with_suffix(".json")),
            )
            for options in settings
        }
