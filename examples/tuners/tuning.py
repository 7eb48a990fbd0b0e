"""What the tuners share: build with some answers, measure, and keep the best."""

import argparse
import shlex
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# The examples run from a checkout, with nothing installed.
sys.path.append(str(Path(__file__).resolve().parents[2] / "python"))

import rbc  # noqa: E402
from rbc.client import Answer, Pause as Pause, Point  # noqa: E402
from rbc.costs import run_timed  # noqa: E402
from rbc.sessions import StrPath  # noqa: E402

# A smaller gain in run time may be noise.
LEAST_GAIN = 0.03


class Site(NamedTuple):
    """A question, named so that the next compile finds it again."""

    function: str
    subject: str
    occurrence: int

    @staticmethod
    def of(pause: Pause) -> "Site":
        return Site(pause.function or "", pause.subject, pause.occurrence)

    def __str__(self) -> str:
        return f"{self.function}/{self.subject}"


Answers = Mapping[tuple[Site, str], Answer]


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


class Tuner:
    """Holds the best answers so far at one point of the compile."""

    def __init__(self, args: argparse.Namespace, point: Point, folder: Path) -> None:
        self.args, self.point, self.folder = args, point, folder
        self.answers: Answers = {}
        self.stock = folder / "stock"
        run_timed(self._clang(self.stock))
        self.output = run_timed([self.stock, *args.arguments])[1]
        self.first = self.best = self._build({})
        self.tried = {self.best.read_bytes()}

    def hottest(self, weigh: Callable[[Pause], float]) -> list[Pause]:
        """The questions that weigh most. Those that weigh nothing are left out."""
        with self._compile(self.folder / "survey") as compiler:
            found = [
                (weigh(pause), pause)
                for pause in compiler.pauses(self.point, function=self.args.function)
            ]
        found.sort(key=lambda pair: -pair[0])
        hot = [pause for weight, pause in found[: self.args.hottest] if weight > 0]
        if not hot:
            where = self.args.function or self.args.source
            raise rbc.Error(f"{where}: nothing to tune")
        return hot

    def attempt(self, site: Site, choice: str, value: Answer) -> None:
        """Changes one answer, and keeps it if the program gains."""
        answers = {**self.answers, (site, choice): value}
        say(f"  {choice} {value!r}: {self._judge(answers)}")

    def finish(self) -> None:
        """Writes the plan, and checks that clang follows it with no driver."""
        plan: Path = self.args.output
        plan.write_bytes(self.best.with_suffix(".json").read_bytes())
        flags = [f"-fpass-plugin={rbc.find_plugin()}", "-mllvm", f"-rbc-plan={plan}"]
        replayed = self.folder / "replayed"
        run_timed([*self._clang(replayed), *flags])
        if replayed.read_bytes() != self.best.read_bytes():
            raise rbc.Error(f"{plan} does not give the program that was tuned")
        untuned, stock = (
            self._ratio(replayed, other, 3 * self.args.runs)
            for other in (self.first, self.stock)
        )
        print(f"{self.args.cost} is {untuned:.2f} of untuned, {stock:.2f} of stock.")
        print(shlex.join(map(str, [*self._clang(Path("a.out")), *flags])))

    def _clang(self, program: Path) -> list[StrPath]:
        flags = shlex.split(self.args.flags)
        return [self.args.clang, self.args.source, *flags, "-o", program]

    def _compile(self, program: Path) -> rbc.Compile:
        flags = ["-mllvm", f"-rbc-{self.args.rbc}"]
        flags += ["-mllvm", f"-rbc-write-plan={program}.json"]
        return rbc.Compile([*self._clang(program), *flags])

    def _build(self, answers: Answers) -> Path:
        program = Path(tempfile.mkdtemp(dir=self.folder), "program")
        refusal = None
        with self._compile(program) as compiler:
            for pause in compiler.pauses(self.point):
                for choice in pause.choices:
                    try:
                        with suppress(KeyError):
                            pause[choice] = answers[Site.of(pause), choice]
                    except rbc.Refused as error:
                        refusal = error
        if refusal:
            raise refusal
        return program

    def _judge(self, answers: Answers) -> str:
        try:
            program = self._build(answers)
        except rbc.Refused as refusal:
            return f"refused: {str(refusal).partition(': ')[2]}"
        if (code := program.read_bytes()) in self.tried:
            return "nothing new"
        self.tried.add(code)
        bar = 1 - LEAST_GAIN if self.args.cost == "time" else 1
        ratio = self._ratio(program, self.best, self.args.runs)
        if ratio < bar:  # One lucky measurement must not win.
            ratio = self._ratio(program, self.best, 2 * self.args.runs)
        if ratio >= bar:
            return f"{ratio:.2f} of the best"
        self.answers, self.best = answers, program
        return f"{ratio:.2f} of the best, kept"

    def _ratio(self, program: Path, other: Path, runs: int) -> float:
        """They take turns, so that drift hits both alike."""
        runs = runs if self.args.cost == "time" else 1
        pairs = [(self._cost(program), self._cost(other)) for _ in range(runs)]
        cost, others = (min(pair[side] for pair in pairs) for side in (0, 1))
        if not others:
            raise rbc.Error("the program ends too soon to be timed")
        return cost / others

    def _cost(self, program: Path) -> float:
        seconds, output = run_timed([program, *self.args.arguments])
        if output != self.output:
            raise rbc.Error("the program's output differs from that of a stock build")
        if self.args.cost == "time":
            return seconds
        return int(run_timed(["size", program])[1].splitlines()[1].split()[0])


def main(
    parser: argparse.ArgumentParser, point: Point, search: Callable[[Tuner], None]
) -> None:
    """Adds the common arguments to `parser`, and runs `search`."""
    parser.add_argument("source", type=Path, help="a C or C++ file")
    parser.add_argument("arguments", nargs="*", help="for the program, after --")
    parser.add_argument("-o", dest="output", type=Path, default=Path("plan.json"))
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--flags", default="-O3", help="for clang (default: -O3)")
    parser.add_argument(
        "--rbc", default="budget=100%", help="rbc's option (default: budget=100%%)"
    )
    parser.add_argument("--cost", choices=["time", "size"], default="time")
    parser.add_argument("--runs", type=positive, default=3, help="for one timing")
    parser.add_argument("--function", help="tune only this one")
    parser.add_argument(
        "--hottest", type=positive, default=4, metavar="N", help="tune only so many"
    )
    args = parser.parse_intermixed_args()
    if args.output.is_dir() or not args.output.parent.is_dir():
        parser.error(f"-o: {args.output} cannot be written")
    try:
        with tempfile.TemporaryDirectory() as folder:
            tuner = Tuner(args, point, Path(folder))
            search(tuner)
            tuner.finish()
    except (rbc.Error, OSError) as error:
        sys.exit(f"{parser.prog}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)
