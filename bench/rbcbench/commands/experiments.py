"""The experiments of Braun's thesis on compile-time control, with plots.

Each program's results are kept in the output folder, and the plots show all that
it holds. Speed is a fraction of the program's best, and time a fraction of its
largest optimiser time. The four small programs are also simulated.
"""

import argparse
import dataclasses
import itertools
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import corpus, measure
from ..plot import Panel, Point, write_figure
from ..trials import LEVELS, MACHINE, Trial, run_trials
from ..utilities import UTILITIES

PROGRAMS = {**UTILITIES, **corpus.PROGRAMS}
DEFAULT_PROGRAMS = [*UTILITIES, "ncompress", "byacc", "lua"]
LARGE_LINES = 10_000

PERCENTS = (10, 20, 33, 50, 75)
PIVOTS = ("10/90", "20/90", "20/60", "50/90", "50/50")
UNIFORM = [f"level={level}" for level in LEVELS]
PREDICTIVE = [f"budget={percent}%" for percent in PERCENTS]
PIVOT = [f"{budget} policy=pivot" for budget in PREDICTIVE]
AUTO, THIRD, STOCK = "budget=auto", "budget=33% policy=pivot", "level=4"
SWEEP = [THIRD if pivot == "20/90" else f"{THIRD} pivot={pivot}" for pivot in PIVOTS]
SCOPES = [THIRD, f"{THIRD} scope=function"]
SETTINGS = list(dict.fromkeys([*UNIFORM, *PREDICTIVE, *PIVOT, AUTO, *SWEEP, *SCOPES]))


@dataclass(frozen=True)
class Results:
    name: str
    lines: int
    trials: Mapping[str, Trial]

    @staticmethod
    def load(file: Path) -> "Results":
        saved = json.loads(file.read_text())
        trials = {options: Trial(**trial) for options, trial in saved["trials"].items()}
        return Results(saved["name"], saved["lines"], trials)

    @property
    def is_simulated(self) -> bool:
        return self.trials[AUTO].cycles is not None

    def time(self, options: str) -> float:
        largest = max(trial.optimiser_seconds for trial in self.trials.values())
        return self.trials[options].optimiser_seconds / largest

    def speed(self, options: str, simulated: bool = False) -> float:
        def cost(trial: Trial) -> float:
            return trial.cycles if simulated and trial.cycles else trial.run_seconds

        return min(map(cost, self.trials.values())) / cost(self.trials[options])

    def curve(self, settings: Sequence[str], simulated: bool = False) -> list[Point]:
        return [(self.time(each), self.speed(each, simulated)) for each in settings]

    def speed_at_a_third(self, simulated: bool = False) -> float:
        """The predictive policy's speed at a third of the time, by interpolation."""
        points = sorted(self.curve(PREDICTIVE, simulated))
        points = [(0, self.speed(UNIFORM[0], simulated)), *points]
        for (x0, y0), (x1, y1) in itertools.pairwise(points):
            if x1 > 1 / 3:
                return y0 + (y1 - y0) * (1 / 3 - x0) / (x1 - x0)
        return points[-1][1]


def elbow(results: Results, simulated: bool = False) -> Panel:
    series = {"predictive": PREDICTIVE, "pivot": PIVOT, "auto": [AUTO]}
    series["uniform levels"] = UNIFORM
    curves = {name: results.curve(each, simulated) for name, each in series.items()}
    return Panel(results.name, curves)


def accuracy(results: Results) -> Panel:
    stock = results.trials[STOCK].optimiser_seconds
    curves = {
        name: [
            (percent / 100, results.trials[options].optimiser_seconds / stock)
            for percent, options in zip(PERCENTS, settings)
        ]
        for name, settings in (("predictive", PREDICTIVE), ("pivot", PIVOT))
    }
    return Panel(results.name, {**curves, "target": [(0, 0), (1, 1)]})


def levels(results: Results) -> Panel:
    sizes = [results.trials[options].levels for options in PREDICTIVE]
    shares = {
        f"level {level}": [(x, each[level] / sum(each)) for x, each in enumerate(sizes)]
        for level in LEVELS
    }
    return Panel(results.name, shares, [f"{p}%" for p in PERCENTS], stacked=True)


def side_by_side(
    labels: Sequence[str], settings: Sequence[str]
) -> Callable[[Results], Panel]:
    def draw(results: Results) -> Panel:
        values = {"time": list(map(results.time, settings))}
        values["native speed"] = list(map(results.speed, settings))
        if results.is_simulated:
            values["simulated speed"] = [results.speed(each, True) for each in settings]
        series = {name: list(enumerate(each)) for name, each in values.items()}
        return Panel(results.name, series, labels)

    return draw


FIGURES: Mapping[str, tuple[str, Callable[[Results], Panel]]] = {
    "elbow": ("Native speed against optimiser time", elbow),
    "accuracy": ("Actual against target share of stock's optimiser time", accuracy),
    "levels": ("Share of the code at each level, by budget", levels),
    "pivots": ("Pivot points, at a budget of 33%", side_by_side(PIVOTS, SWEEP)),
    "scope": (
        "Seed scope, with the pivot policy at a budget of 33%",
        side_by_side(["global", "function"], SCOPES),
    ),
    "uniform": (
        "Budgets against uniform levels",
        side_by_side(
            ["auto", "33%", "L2", "L3", "L4", "L6"],
            [AUTO, "budget=33%", "level=2", "level=3", STOCK, "level=6"],
        ),
    ),
}


def verdict(results: Results) -> list[str]:
    required = 0.97 if results.lines >= LARGE_LINES else 0.90
    speed = results.speed_at_a_third()
    return [
        results.name,
        f"{results.lines:,}",
        f"{results.time(AUTO):.0%}",
        f"{results.speed(AUTO):.0%}",
        f"{results.speed_at_a_third(True):.0%}" if results.is_simulated else "-",
        f"{speed:.0%}",
        f"{required:.0%} {'met' if speed >= required else 'MISSED'}",
    ]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--programs",
        nargs="*",
        choices=PROGRAMS,
        default=DEFAULT_PROGRAMS,
        metavar="NAME",
        help="of %(choices)s; none only draws again (default: %(default)s)",
    )
    parser.add_argument("--output", type=Path, default=Path("build/experiments"))
    measure.add_repetitions_argument(parser)
    parser.add_argument("--native-only", action="store_true", help="do not simulate")


def run(args: argparse.Namespace) -> int:
    args.output.mkdir(parents=True, exist_ok=True)
    for name in args.programs:
        measure.progress(f"Measuring {name}")
        program = PROGRAMS[name]
        files = [corpus.source_tree(program) / each for each in corpus.sources(program)]
        lines = sum(file.read_bytes().count(b"\n") for file in files)
        simulate = name in UTILITIES and not args.native_only
        trials = run_trials(program, SETTINGS, args.repetitions, simulate)
        record = dataclasses.asdict(Results(name, lines, trials))
        (args.output / f"{name}.json").write_text(json.dumps(record))

    found = sorted(map(Results.load, args.output.glob("*.json")), key=lambda r: r.lines)
    for name, (caption, draw) in FIGURES.items():
        write_figure(args.output / f"{name}.svg", caption, list(map(draw, found)))
    write_figure(
        args.output / "elbow-simulated.svg",
        f"Speed on {MACHINE} against optimiser time",
        [elbow(results, simulated=True) for results in found if results.is_simulated],
    )
    header = ["program", "lines", "auto: time", "auto: speed"]
    header += ["a third: simulated", "a third: native", "required"]
    measure.print_table(header, map(verdict, found))
    print(f"The plots are in {args.output}.")
    return 0
