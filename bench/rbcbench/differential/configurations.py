"""The configurations that the harness tries. A new transform adds a line here."""

import random
from dataclasses import dataclass

from ..corpus import ProfileKind
from ..toolchain import option_flags
from .profiles import DISTORTIONS

# Consecutive builds take these in turn.
MODES = (
    *(f"level={level}" for level in range(7)),
    "budget=auto",
    "budget=15%",
    "budget=40%",
    "budget=100%",
    "budget=60ms",
    "budget=auto policy=pivot",
    "budget=30% policy=pivot",
    "budget=70% policy=pivot",
    "only=fplicm",
    "only=fplicm likely=0.6",
    "only=scev-lite-exit-values",
    "only=scev-lite-fold",
    "only=scev-lite-interchange",
    "only=scev-lite-parallel",
)

# Each joins a mode with the given probability.
VARIATIONS = {
    "min-region-size=1": 0.5,
    "scope=function": 0.3,
    "max-region-size=20": 0.2,
    "exclude-hazards": 0.15,
    "untrained=0": 0.2,
    "back-end=host": 0.1,
    "-g": 0.2,
    "-fPIC": 0.1,
    "-Xclang -llvm-verify-each": 0.05,
}

# rbc's options and clang's flags, as `option_flags` takes them.
Configuration = tuple[str, ...]


def stock_flags(configuration: Configuration) -> list[str]:
    """The part of a configuration that stock clang understands."""
    return option_flags(*(word for word in configuration if word[0] == "-"))


@dataclass(frozen=True)
class Trial:
    """What to try on one input: one profile, and a few configurations under it."""

    seed: int
    profile: ProfileKind
    distortion: str
    configurations: tuple[Configuration, ...]
    compares_objects: bool = False

    @property
    def profile_label(self) -> str:
        if self.profile == "none":
            return "no profile"
        return f"{self.distortion} {self.profile} profile"


def draw_trial(seed: int, builds: int, modes: list[str] | None) -> Trial:
    """The trial for a seed, which is the same on every run."""
    modes = modes or [*MODES]
    draw = random.Random(seed)
    kinds: list[ProfileKind] = ["frontend", "ir", "none"]
    profile = draw.choices(kinds, [5, 3, 2])[0]
    distortion = draw.choices(list(DISTORTIONS), [4, 3, 1, 2])[0]
    configurations = []
    for build in range(seed * builds, (seed + 1) * builds):
        parts = [part for part, share in VARIATIONS.items() if draw.random() < share]
        words = " ".join([*parts, modes[build % len(modes)]]).split()
        configurations.append(("-fverify-intermediate-code", *words))
    return Trial(seed, profile, distortion, tuple(configurations))
