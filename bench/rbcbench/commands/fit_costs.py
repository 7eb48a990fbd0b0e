"""Fits the cost model, and rewrites lib/CompileTimeManager/CostRates.inc.

Each file of the corpus is compiled by stock clang, at -O0, and by rbc at several
levels. rbc's plans give the sizes, and -ftime-trace the time of each function.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import corpus, measure, toolchain
from ..corpus import Program

RATES = Path(__file__).parents[3] / "lib/CompileTimeManager/CostRates.inc"
MEASURES = ("functions", "blocks", "instructions", "locals", "calls", "merges", "loops")
MODES = ("level=0", "level=1", "level=2", "level=3", "budget=90%")
TIER_OF_LEVEL = (0, 1, 2, 2, 3, 3, 3)

# A sample is its features, the first of which counts modules, and microseconds.
Sample = tuple[Sequence[float], float]
Samples = defaultdict[str, list[Sample]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    corpus.add_program_arguments(parser)
    parser.add_argument(
        "--max-kilobytes",
        type=measure.positive,
        default=1000,
        help="leave out larger source files, which take long (default: %(default)s)",
    )


def features(size: Mapping[str, int], modules: int = 0) -> list[float]:
    return [modules, *(size[name] for name in MEASURES)]


def traced(program: Program, source: str, mode: str, folder: Path) -> tuple[Any, Any]:
    """A file's plan and its trace events, without the front end's."""
    bitcode = dict(zip(corpus.sources(program), corpus.bitcode(program, True)))[source]
    plan, trace = folder / "plan.json", folder / "trace.json"
    flags = ["-O2", *toolchain.rbc_flags(mode, f"write-plan={plan}")]
    flags += [f"-ftime-trace={trace}", "-ftime-trace-granularity=40"]
    corpus.compile_file(program, str(bitcode), flags, folder / "out.o")
    events = json.loads(trace.read_text())["traceEvents"]
    return json.loads(plan.read_text())["modules"][0], events


def sample_module(
    program: Program, source: str, plan: Any, folder: Path, samples: Samples
) -> None:
    def microseconds(*flags: str) -> float:
        command = [*flags, *corpus.profile_flags(program, "frontend")]
        times: list[float] = []
        # A small file's differences are no larger than the noise of one compile.
        while len(times) < 3 and sum(times) < 0.2:
            done = corpus.compile_file(program, source, command, folder / "out.o")
            times.append(done.seconds)
        return 1e6 * min(times)

    module = features(plan["size"], modules=1)
    base = microseconds("-O0")
    floor = microseconds("-O2", *toolchain.rbc_flags("level=0"))
    samples["Host"].append((module, microseconds("-O2") - base))
    samples["Floor"].append((module, floor - base))


def sample_file(program: Program, source: str, folder: Path, samples: Samples) -> None:
    for mode in MODES:
        plan, events = traced(program, source, mode, folder)
        generated: defaultdict[str, float] = defaultdict(float)
        for event in events:
            if event["name"] == "OptFunction":
                generated[event["args"]["detail"]] += event["dur"]
            elif event["name"] == "rbc inline" and mode.startswith("level"):
                samples["Cleanup"].append((features(plan["cleaned"]), event["dur"]))
        was_cut = {region["function"] for region in plan["regions"] if region["part"]}
        for region in plan["regions"]:
            size, level = features(region["size"]), region["level"]
            samples[f"Passes{level}"].append((size, 1e6 * region["spent"]))
            if region["function"] in generated and region["function"] not in was_cut:
                time = generated[region["function"]]
                samples[f"BackEnd{TIER_OF_LEVEL[level]}"].append((size, time))

    sample_module(program, source, plan, folder, samples)


def fit(samples: Sequence[Sample]) -> list[float]:
    """Least squares with no negative rate, by coordinate descent.

    Dividing each error's square by the sample's size keeps the sum over a file
    unbiased without letting the largest functions decide everything.
    """
    count = 1 + len(MEASURES)
    weighted = [(x, y, 1 / (sum(x) + 1)) for x, y in samples]
    moments = [sum(w * x[i] * y for x, y, w in weighted) for i in range(count)]
    gram = [
        [sum(w * x[i] * x[j] for x, _, w in weighted) for j in range(count)]
        for i in range(count)
    ]
    rates = [0.0] * count
    for _ in range(5000):
        for i, row in enumerate(gram):
            if row[i] > 0:
                residual = moments[i] - sum(g * r for g, r in zip(row, rates))
                rates[i] = max(0.0, rates[i] + residual / row[i])
    return rates


def run(args: argparse.Namespace) -> int:
    samples: Samples = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="rbc-fit-") as scratch:
        for program in corpus.selected_programs(args):
            measure.progress(f"Timing {program.name}")
            for source in corpus.sources(program):
                size = (corpus.source_tree(program) / source).stat().st_size
                if size <= 1000 * args.max_kilobytes:
                    sample_file(program, source, Path(scratch), samples)

    def row(*names: str) -> str:
        rates = fit([sample for name in names for sample in samples[name]])
        return "{" + ", ".join(f"{rate:.3g}" for rate in rates) + "}"

    def table(rows: Sequence[str]) -> str:
        return "{\n" + "".join(f"    {line},\n" for line in rows) + "}"

    # Levels 4 to 6 are fitted as one, since few regions stop at 4 or 5.
    loops = row("Passes4", "Passes5", "Passes6")
    rates = {
        "Host": row("Host"),
        "Floor": row("Floor"),
        "Cleanup": row("Cleanup"),
        "Passes[]": table([row(f"Passes{level}") for level in range(4)] + [loops]),
        "BackEnds[]": table([row(f"BackEnd{tier}") for tier in range(4)]),
    }
    text = "// Written by bench/run fit-costs.\n" + "".join(
        f"static constexpr Rates {name} = {value};\n" for name, value in rates.items()
    )
    RATES.write_text(text)
    print(text)
    return 0
