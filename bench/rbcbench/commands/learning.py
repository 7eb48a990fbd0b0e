"""Takes each program through a learning build, against stock -O2 with no profile.

The first build knows nothing. The learnt build follows one `rbc run` of the training
input, and the healed build one of the stranger input. Build figures are speed-ups, and
run figures are times over stock's. Last, both inputs run again: what is then weakly
optimised is the largest share that `rbc status` shows, and no file should be pending.
"""

import argparse
import functools
import re
import tempfile
from pathlib import Path

from .. import corpus, measure
from ..corpus import Program, Recipe, Workload
from ..measure import Command
from ..toolchain import built

# The title, whether more is better, and the target for the geometric mean.
FIGURES = {
    "first": ("First build", True, 1.3),
    "first test": ("Its run", False, 1.15),
    "learnt": ("Learnt build", True, 2.2),
    "learnt test": ("Its run", False, 1.02),
    "learnt stranger": ("Stranger", False, None),
    "healed stranger": ("Healed stranger", False, 1.02),
    "healed test": ("Healed test", False, 1.02),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    measure.add_repetitions_argument(parser)


class Project:
    """One program's .rbc folder, and its builds."""

    def __init__(self, program: Program, scratch: Path) -> None:
        self.program = program
        self.scratch = scratch
        self.rbc: Command = ["env", f"RBC_DIR={scratch}/.rbc", built("bin/rbc")]
        self.executables: dict[str, Path] = {}
        measure.run([*self.rbc, "init"])

    def build(self, name: str, against_stock: bool = True) -> float:
        """Gives the speed-up of the compiles."""
        program, folder = self.program, self.scratch / name
        clang = [*self.rbc, corpus.compiler(program)]
        recipes = [Recipe(["-O2"], folder, clang=clang)]
        recipes += [Recipe(["-O2"], self.scratch / "stock")] * against_stock
        builds = corpus.build_in_turns(program, recipes)
        # Only a link through the launcher collects counts.
        objects = [folder / corpus.output_name(s, ".o") for s in builds[0].files]
        output: Command = ["-o", builds[0].executable]
        measure.run([*clang, "-fuse-ld=lld", *objects, *program.libraries, *output])
        self.executables.update(zip((name, "stock"), (b.executable for b in builds)))
        return builds[-1].seconds / builds[0].seconds

    def learn(self, name: str, workload: Workload) -> None:
        command = [*self.rbc, "run", "--", self.executables[name]]
        corpus.execute(self.program, command, workload)

    def slowdowns(
        self, workload: Workload, names: list[str], repetitions: int
    ) -> dict[str, float]:
        jobs = {
            name: functools.partial(
                corpus.run, self.program, self.executables[name], workload
            )
            for name in ("stock", *names)
        }
        times = measure.fastest(jobs, repetitions)
        return {f"{name} {workload}": times[name] / times["stock"] for name in names}

    def remainder(self) -> list[str]:
        """The largest weak share of the last runs, and the files to compile again."""
        status = measure.run([*self.rbc, "status"]).stdout
        shares = re.findall(r"^ +([\d.]+)%  (?!.*\)$)", status, re.MULTILINE)
        pending = re.search(r"compile (\d+) file", status)
        return [f"{max(map(float, shares)):.1f}%", pending[1] if pending else "0"]


def life_of(project: Project, repetitions: int) -> dict[str, float]:
    figures = {"first": project.build("first")}
    project.learn("first", "train")
    figures["learnt"] = project.build("learnt")
    project.learn("learnt", "stranger")
    project.build("healed", against_stock=False)
    project.learn("healed", "train")
    project.learn("healed", "stranger")
    figures |= project.slowdowns("test", ["first", "learnt", "healed"], repetitions)
    return figures | project.slowdowns("stranger", ["learnt", "healed"], repetitions)


def run(args: argparse.Namespace) -> int:
    results, rows = [], []
    for program in corpus.selected_programs(args):
        measure.progress(f"Learning {program.name}")
        with tempfile.TemporaryDirectory(prefix="rbc-learning-") as scratch:
            project = Project(program, Path(scratch))
            results.append(life_of(project, args.repetitions))
            cells = [f"{results[-1][key]:.2f}" for key in FIGURES]
            rows.append([program.name, *cells, *project.remainder()])

    means = {key: measure.geomean(each[key] for each in results) for key in FIGURES}
    rows.append(["geomean", *(f"{mean:.2f}" for mean in means.values()), "", ""])
    limits = [str(limit or "") for *_, limit in FIGURES.values()]
    rows.append(["target", *limits, "", ""])
    titles = [title for title, *_ in FIGURES.values()]
    measure.print_table(["Program", *titles, "Still weak", "Pending"], rows)
    return any(
        limit and (means[key] < limit if more else means[key] > limit)
        for key, (_, more, limit) in FIGURES.items()
    )
