"""Saves a generated input that fails, tries it again, and makes it smaller.

A failure's folder has the input, its profile, report.txt, and case.json.
"""

import argparse
import dataclasses
import json
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .. import measure
from ..measure import BenchError, Command
from ..toolchain import ROOT, Rbc
from . import csmith, idioms, machine, stress
from .configurations import Trial, draw_trial
from .verdict import DIFFERS, Failure, Unusable


@dataclass(frozen=True)
class Generator:
    source: str
    generate: Callable[[Trial, Path], None]
    check: Callable[[Trial, Rbc, Path], Failure | None]
    # The command that shrinks a file in place while a script exits with 0.
    reducer: Callable[[Path, str], Command]
    # Takes a seed, a number of builds, and the user's modes if there are any.
    draw: Callable[[int, int, list[str] | None], Trial] = draw_trial
    # Smaller inputs, of which one is likely to fail as the whole does.
    parts: Callable[[str], list[str]] = lambda source: []


GENERATORS = {
    "csmith": Generator(csmith.SOURCE, csmith.generate, csmith.check, csmith.reducer),
    "stress": Generator(stress.SOURCE, stress.generate, stress.check, stress.reducer),
    "machine": Generator(csmith.SOURCE, csmith.generate, machine.check, csmith.reducer),
    "idioms": Generator(
        idioms.SOURCE,
        idioms.generate,
        idioms.check,
        csmith.reducer,
        idioms.draw_trial,
        idioms.parts,
    ),
}
GENERATORS["large-idioms"] = dataclasses.replace(
    GENERATORS["idioms"],
    generate=lambda trial, folder: idioms.generate(trial, folder, idioms.PADDING),
)


def add_folder_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--failures",
        type=Path,
        default=Path("build/failures"),
        metavar="FOLDER",
        help="where failures are saved (default: %(default)s)",
    )


@dataclass(frozen=True)
class Case:
    generator: str
    trial: Trial
    rbc: Rbc
    symptom: str

    def save(self, folder: Path) -> None:
        text = json.dumps(dataclasses.asdict(self), indent=1)
        (folder / "case.json").write_text(text + "\n")

    @staticmethod
    def load(folder: Path) -> "Case":
        file = folder / "case.json"
        try:
            saved = json.loads(file.read_text())
            trial, rbc = Trial(**saved["trial"]), Rbc(**saved["rbc"])
            return Case(saved["generator"], trial, rbc, saved["symptom"])
        except (ValueError, KeyError, TypeError) as error:
            raise BenchError(f"{file}: not a saved failure ({error})") from error

    def replay(self, source: Path) -> Failure | None:
        """Tries the saved trial on a file. Raises Unusable as `check` does."""
        generator = GENERATORS[self.generator]
        with tempfile.TemporaryDirectory(prefix="rbc-replay-") as scratch:
            shutil.copy(source, Path(scratch, generator.source))
            return generator.check(self.trial, self.rbc, Path(scratch))

    def narrow(self, source: Path) -> Failure | None:
        """Replaces a file by a part of it that fails too, if there is one."""
        whole = source.read_text()
        for part in GENERATORS[self.generator].parts(whole):
            source.write_text(part)
            with suppress(Unusable):
                if failure := self.replay(source):
                    return failure
        source.write_text(whole)
        return None

    def still_shows(self, source: Path) -> bool:
        """Whether a smaller file has the same symptom, through no fault of its own."""
        try:
            failure = self.replay(source)
        except Unusable:
            return False
        if not failure or failure.symptom != self.symptom:
            return False
        return self.symptom != DIFFERS or csmith.is_well_defined(source)


def reduce(folder: Path, seconds: int) -> Path:
    """Shrinks a saved failure for at most so long, and gives the smaller file."""
    folder = folder.absolute()
    case = Case.load(folder)
    generator = GENERATORS[case.generator]
    original = folder / generator.source
    reduced = original.with_stem("reduced")
    shutil.copy(original, reduced)
    if not case.still_shows(reduced):
        raise BenchError(f"{original}: cannot reduce: no longer fails, or is not valid")
    # llvm-reduce names the candidate; C-Vise puts it in the working folder.
    command = measure.quote([ROOT / "bench/run", "replay", folder, "--interesting"])
    test = folder / "interesting"
    test.write_text(f'#!/bin/sh\nexec {command} "${{1:-{reduced.name}}}"\n')
    test.chmod(0o755)
    measure.progress(f"Reducing {original} for up to {seconds} s")
    limited: Command = ["timeout", str(seconds), *generator.reducer(test, reduced.name)]
    result = measure.run(limited, cwd=folder, check=False)
    if result.status not in (0, 124):
        raise BenchError(f"{original}: the reducer failed\n{result.stderr[-2000:]}")
    return reduced
