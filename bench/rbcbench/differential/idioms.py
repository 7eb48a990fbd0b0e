"""Generates programs that lean on the optimiser, and compares their objects.

A program is a few independent idioms from grammar/, each a paragraph. Symbols with
`absent` in their names are defined only where stock's object needs them too.
"""

import functools
import random
import shlex
from pathlib import Path

from .. import corpus, measure
from ..cache import cached, content_digest
from ..measure import Command
from ..toolchain import Rbc, clang_version, llvm
from . import ASSETS, comparison, objects, symbols
from .configurations import Trial
from .csmith import link_command
from .grammar import Expander
from .profiles import write_profile
from .verdict import DIFFERS, NO_COMPILE, NO_LINK, Failure, Unusable, describe

SOURCE = "idioms.c"
PRELUDE = ASSETS / "prelude.h"
DRIVER = ASSETS / "driver.c"
CPU_LIMIT = 20

# Consecutive builds take these in turn.
MODES = (
    *("budget=auto", "level=0"),
    *("budget=auto min-region-size=1", "level=1"),
    *("level=0", "level=2"),
    *("budget=auto", "level=3"),
    "budget=15%",
)

# The share of builds without a profile that get a learning build's counters.
LEARNING = 0.3

# Each joins a program's flags with the given probability.
FLAGS = {
    "-fPIC": 0.25,
    "-fvisibility=hidden": 0.05,
    "-g": 0.1,
    "-ffreestanding": 0.12,
    "-fno-math-errno": 0.4,
    "-fstack-protector": 0.15,
    "-fstack-protector-strong": 0.15,
    "-fstack-clash-protection -fcf-protection": 0.2,
    "-mfma -ffp-contract=fast": 0.2,
    "-fno-strict-aliasing -fwrapv -fno-delete-null-pointer-checks": 0.08,
    "-fno-omit-frame-pointer": 0.1,
    "-ffunction-sections": 0.1,
    "-O3": 0.08,
    "-Os": 0.06,
    "-O1": 0.03,
}

# A kind of profile, how it is made, and the weight of that choice.
PROFILES: dict[tuple[corpus.ProfileKind, str], int] = {
    ("none", "true"): 14,
    ("frontend", "true"): 2,
    ("frontend", "cold"): 2,
    ("frontend", "inverted"): 1,
    ("ir", "true"): 1,
}

# Puts a file past the size up to which rbc checks it against stock's passes.
PADDING = "void padding(int x) { TIMES16(TIMES16(sink = input * x + 1;)) }\n"


def draw_trial(seed: int, builds: int, modes: list[str] | None) -> Trial:
    draw = random.Random(seed)
    kind, distortion = draw.choices(list(PROFILES), list(PROFILES.values()))[0]
    learns = not modes and kind == "none" and draw.random() < LEARNING
    modes = modes or [f"{mode} learn=@idioms" if learns else mode for mode in MODES]
    configurations = (
        ("-fverify-intermediate-code", *modes[build % len(modes)].split())
        for build in range(seed * builds, (seed + 1) * builds)
    )
    return Trial(seed, kind, distortion, tuple(configurations))


def generate(trial: Trial, folder: Path, padding: str = "") -> None:
    draw = random.Random(f"idioms {trial.seed}")
    language = draw.choice(["c", "c", "c++"])
    flags = ["-x", language, *(["-std=c++20"] if language == "c++" else [])]
    flags += [flag for flag, share in FLAGS.items() if draw.random() < share]
    paragraphs = [f"// FLAGS: {' '.join(flags)}\n{PRELUDE.read_text()}{padding}"]
    # One idiom may get the whole file optimised, and so hide a fault in another.
    for index in range(draw.choice([1, 2, 3, 4, 6])):
        expander = Expander(draw, language, str(index))
        body = expander.expand("@idiom", depth=draw.choice([2, 3, 3, 4, 4, 5]))
        test = f"void idiom{index}(int x) {{ {body} }}\nIDIOM(idiom{index});\n"
        paragraphs.append("\n".join([*expander.declarations, test]))
    (folder / SOURCE).write_text("\n".join(paragraphs))


def parts(source: str) -> list[str]:
    """A program for each of a program's idioms."""
    prelude, *idioms = source.split("\n\n")
    return [f"{prelude}\n\n{idiom}\n" for idiom in idioms]


@functools.cache
def _driver(*flags: str) -> Path:
    def make(folder: Path) -> None:
        measure.run([llvm("clang"), "-O2", *flags, "-c", DRIVER], cwd=folder)

    key = (content_digest(DRIVER), flags, clang_version())
    return cached("idiom-driver", key, make) / "driver.o"


class _Fault(Exception):
    """A step failed. The arguments are the symptom and a transcript."""


class _Program:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        heading = (folder / SOURCE).read_text().partition("\n")[0]
        self.flags = shlex.split(heading.partition("// FLAGS:")[2])

    def _step(self, symptom: str, command: Command) -> str:
        env = {"LLVM_PROFILE_FILE": "idioms.profraw"}
        result = measure.run(
            command, cwd=self.folder, env=env, cpu_limit=CPU_LIMIT, check=False
        )
        if result.status != 0:
            raise _Fault(symptom, describe(command, result))
        return result.stdout

    def compile(self, clang: Command, name: str) -> objects.Object:
        output = self.folder / f"{name}.o"
        flags = [*self.flags, "-w", "-fno-crash-diagnostics", "-c", SOURCE]
        flags += ["-o", output.name, *objects.frame_flags(output.name)]
        self._step(NO_COMPILE, [*clang, *flags])
        return objects.read(output)

    def run(
        self, name: str, needs: set[str], *arguments: str, flags: tuple[str, ...] = ()
    ) -> str:
        """Links an object with just those of the doubtful symbols in `needs`."""
        inputs = [f"--defsym={s}=present" for s in sorted(needs) if "absent" in s]
        inputs += [f"{name}.o", str(_driver(*flags))]
        inputs += ["-lstdc++"] if "c++" in self.flags else []
        inputs += ["-lm"] if needs & symbols.from_libm() else []
        self._step(NO_LINK, link_command(inputs, *flags))
        return self._step(DIFFERS, ["./a.out", *arguments])

    def train(self, trial: Trial) -> list[str]:
        """The flags to use the trial's profile."""
        if trial.profile == "none":
            return []
        instrument = corpus.INSTRUMENT_FLAG[trial.profile]
        needs = self.compile([llvm("clang"), "-O2", instrument], "trainee").undefined
        cold = trial.distortion == "cold"
        self.run("trainee", needs, "skip" if cold else "train", flags=(instrument,))
        raw, merged = self.folder / "idioms.profraw", self.folder / "a.profdata"
        write_profile(raw, "true" if cold else trial.distortion, merged)
        return [f"{corpus.USE_FLAG[trial.profile]}={merged.name}"]


def check(trial: Trial, rbc: Rbc, folder: Path) -> Failure | None:
    program = _Program(folder)
    try:
        profile = program.train(trial)
        stock = program.compile([llvm("clang"), "-O2", *profile], "stock")
        expected = program.run("stock", stock.undefined)
    except _Fault as fault:
        raise Unusable(fault.args[1]) from None
    flags = [*program.flags, *profile]
    for configuration in trial.configurations:
        try:
            ours = program.compile(rbc.clang(*configuration, *profile), "rbc")
            if findings := comparison.compare(stock, ours, flags, folder).findings:
                return Failure.from_findings(findings, configuration)
            if (output := program.run("rbc", stock.undefined)) != expected:
                raise _Fault(DIFFERS, f"rbc: {output}Stock: {expected}")
        except _Fault as fault:
            return Failure(fault.args[0], configuration, fault.args[1])
    return None
