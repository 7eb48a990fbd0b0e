"""The ratios that compare a build with stock's, and their means and worst cases."""

import statistics
from collections.abc import Mapping

from . import measure

SPEED_UP = "Faster build than stock"
OVER_O0 = "Build time over -O0's"
TEST = "Test input"
STRANGER = "Stranger input"
SIZE = "Code size"
MEMORY = "Peak memory"
OPTIMISER = "Share of stock's optimiser time"

# For each program, the value of each figure.
Ratios = Mapping[str, Mapping[str, float]]


def optimiser_share(seconds: Mapping[str, float], name: str) -> float:
    """A ratio of differences, so noise can make it zero or negative."""
    return (seconds[name] - seconds["O0"]) / (seconds["stock"] - seconds["O0"])


def measured(ratios: Ratios) -> list[str]:
    return list(next(iter(ratios.values())))


def mean(ratios: Ratios, figure: str) -> float:
    values = [own[figure] for own in ratios.values()]
    return statistics.fmean(values) if figure == OPTIMISER else measure.geomean(values)


def worst_program(ratios: Ratios, figure: str) -> str:
    choose = min if figure == SPEED_UP else max
    return choose(ratios, key=lambda program: ratios[program][figure])


def worst(ratios: Ratios, figure: str) -> float:
    return ratios[worst_program(ratios, figure)][figure]


def print_programs(values: Ratios) -> None:
    measure.print_table(
        ["Program", *measured(values)],
        (
            [program, *(f"{value:.2f}" for value in own.values())]
            for program, own in values.items()
        ),
    )


def print_summary(builds: Mapping[str, Ratios]) -> None:
    rows = [
        [
            figure,
            build,
            worst_program(ratios, figure),
            f"{mean(ratios, figure):.2f}",
            f"{worst(ratios, figure):.2f}",
        ]
        for build, ratios in builds.items()
        for figure in measured(ratios)
    ]
    header = ["Figure", "Build", "Worst program", "Mean", "Worst"]
    measure.print_table(header, rows, labels=3)
