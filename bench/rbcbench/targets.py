"""What rbc aims for with default options, on the held-out programs too.

Where run time and build time conflict, run time wins.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from . import measure
from .figures import (
    MEMORY,
    OPTIMISER,
    OVER_O0,
    SIZE,
    SPEED_UP,
    STRANGER,
    TEST,
    Ratios,
    mean,
    measured,
    worst,
)

KERNEL_SLOWDOWN = 1.10


@dataclass(frozen=True)
class Target:
    figure: str
    limit: float
    statistic: Callable[[Ratios, str], float] = mean
    # A goal is aimed for once the required targets are met.
    goal: bool = False
    # Meeting this target instead is as good.
    alternative: "Target | None" = None

    def is_met(self, ratios: Ratios) -> bool:
        value = self.statistic(ratios, self.figure)
        if value >= self.limit if self.figure == SPEED_UP else value <= self.limit:
            return True
        return self.alternative is not None and self.alternative.is_met(ratios)

    def __str__(self) -> str:
        bound = "at least" if self.figure == SPEED_UP else "at most"
        text = f"{self.figure}, {self.statistic.__name__}: {bound} {self.limit:.2f}"
        return f"{text}, or {self.alternative}" if self.alternative else text


def _run_time(figure: str, mean_limit: float, worst_limit: float) -> list[Target]:
    return [Target(figure, mean_limit), Target(figure, worst_limit, worst)]


def _build_goal(speed_up: float, over_o0: float) -> Target:
    """The front end bounds the speed-up, so a build nearly as fast as -O0 passes."""
    return Target(SPEED_UP, speed_up, goal=True, alternative=Target(OVER_O0, over_o0))


_SIZE = Target(SIZE, 1.2)
_WITH_PROFILE = [
    *_run_time(TEST, 1.01, 1.05),
    Target(TEST, 0.98, goal=True),
    _SIZE,
    Target(MEMORY, 1),
]
# By the scenarios of `bench/run compile`.
TARGETS: Mapping[str, Sequence[Target]] = {
    "frontend": [
        Target(SPEED_UP, 1.9),
        _build_goal(2.4, 1.2),
        *_run_time(STRANGER, 1.15, 1.35),
        *_WITH_PROFILE,
    ],
    "lopsided": [
        Target(SPEED_UP, 1.8),
        *_run_time(STRANGER, 1.08, 1.2),
        *_WITH_PROFILE,
    ],
    "ir": [
        Target(SPEED_UP, 1.6),
        _build_goal(2.0, 1.45),
        *_run_time(STRANGER, 1.15, 1.35),
        *_WITH_PROFILE,
    ],
    "none": [
        Target(SPEED_UP, 1.5),
        _build_goal(1.8, 1.6),
        *_run_time(STRANGER, 1.03, 1.12),
        *_run_time(TEST, 1.02, 1.10),
        _SIZE,
    ],
    "debug": [_build_goal(2.2, 1.25)],
    "sanitized": [_build_goal(2.2, 1.25)],
}
THIN_LTO = [Target(OPTIMISER, 0.4), Target(TEST, 1.02)]


def print_verdicts(builds: Mapping[str, Ratios], targets: Sequence[Target]) -> None:
    """Prints a row for each of the targets whose figure was measured."""
    rows = [
        [
            build,
            "goal" if target.goal else "required",
            str(target),
            "met" if target.is_met(ratios) else "MISSED",
            f"{target.statistic(ratios, target.figure):.3f}",
        ]
        for build, ratios in builds.items()
        for target in targets
        if target.figure in measured(ratios)
    ]
    if rows:
        header = ["Build", "Kind", "Target", "Verdict", "Measured"]
        measure.print_table(header, rows, labels=4)
