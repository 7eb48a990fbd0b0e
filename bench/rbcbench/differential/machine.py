"""Runs Csmith's programs under rbc-sim, on random machines, with the checkers."""

import dataclasses
import json
import random
from pathlib import Path

from .. import measure
from ..machines import random_description
from ..measure import Command
from ..toolchain import Rbc, llvm
from . import csmith
from .configurations import Trial
from .verdict import DIFFERS, NO_COMPILE, Failure, describe

CPU_LIMIT = 60
# Most of the machine's compiler runs only at the highest levels.
LEVELS = (0, 1, 2, 3, 4, 4, 5, 6, 6, 6, 6, 6)


def check(trial: Trial, rbc: Rbc, folder: Path) -> Failure | None:
    if trial.profile == "ir":  # It attaches inside clang's pipeline.
        trial = dataclasses.replace(trial, profile="frontend")
    expected, profile = csmith.train(trial, folder)
    unoptimised = ["-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm", *profile]
    clang: Command = [llvm("clang"), *unoptimised, *csmith.COMPILE_FLAGS]
    measure.run([*clang, csmith.SOURCE], cwd=folder)

    draw = random.Random(trial.seed)
    (folder / "machine.yaml").write_text(json.dumps(random_description(draw)))
    command: Command = [
        Path(rbc.plugin).parents[1] / "bin/rbc-sim",
        "-verify",
        "-mdes=machine.yaml",
        f"-rbc-level={draw.choice(LEVELS)}",
        Path(csmith.SOURCE).with_suffix(".bc"),
    ]
    result = measure.run(command, cwd=folder, cpu_limit=CPU_LIMIT, check=False)
    if result.status == 0 and result.stdout == expected:
        return None
    symptom = NO_COMPILE if "error:" in result.stderr else DIFFERS
    details = f"{describe(command, result)}Stock: {expected}"
    return Failure(symptom, ("rbc-sim",), details)
