"""What rbc aims for in the main benchmark, as ratios to stock."""

from collections.abc import Mapping
from dataclasses import dataclass

from .corpus import ProfileKind


@dataclass(frozen=True)
class Target:
    figure: str
    required: float | None
    goal: float | None
    higher_is_better: bool = False

    def verdict(self, value: float, bound: float | None) -> str:
        if bound is None:
            return "-"
        met = value >= bound if self.higher_is_better else value <= bound
        sign = ">=" if self.higher_is_better else "<="
        return f"{sign} {bound:.2f} {'met' if met else 'MISSED'}"


SAVING = "less optimiser time"
CXX_SAVING = "less optimiser time, C++"
MEMORY = "peak memory"
TEST = "test run"
WORST_TEST = "worst test run"
STRANGER = "stranger run"

# Optimiser time is a difference, which noise can bring to zero on a small program.
GREATEST_SAVING = 50


def saving(share: float) -> float:
    """How many times less optimiser time it is to spend `share` of stock's."""
    return 1 / max(share, 1 / GREATEST_SAVING)


TARGETS: Mapping[ProfileKind, list[Target]] = {
    "frontend": [
        Target(SAVING, 5, 8, higher_is_better=True),
        Target(CXX_SAVING, None, 5, higher_is_better=True),
        Target(TEST, 1.02, 1.00),
        Target(WORST_TEST, 1.08, 1.05),
        Target(STRANGER, 1.6, 1.5),
        Target(MEMORY, 1, 1),
    ],
    "ir": [
        Target(SAVING, 2.5, 3.3, higher_is_better=True),
        Target(TEST, 1.02, 1.01),
        Target(WORST_TEST, 1.08, None),
        Target(STRANGER, 1.6, 1.5),
        Target(MEMORY, 1, 1),
    ],
    "none": [
        Target(SAVING, None, 2.5, higher_is_better=True),
        Target(TEST, None, 1.02),
        Target(STRANGER, None, 1.10),
    ],
}
KERNEL_SLOWDOWN = 1.10
THIN_LTO = [Target(SAVING, 2.5, None, higher_is_better=True), Target(TEST, 1.02, None)]
