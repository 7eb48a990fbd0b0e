"""Fits the cost model, and rewrites lib/CompileTimeManager/CostRates.inc.

Each file of the corpus is compiled by stock clang with each kind of profile, at -O0,
and by rbc at several levels. rbc's plans give the sizes, and -ftime-trace the time of
each function.
"""

import argparse
import json
import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import corpus, measure, toolchain
from ..corpus import ProfileKind, Program

RATES = Path(__file__).parents[3] / "lib/CompileTimeManager/CostRates.inc"
MEASURES = ("functions", "blocks", "instructions", "locals", "calls", "merges", "loops")
MODES = ("level=0", "level=1", "level=2", "level=3", "level=4")
# Gives every region level 4 in rbc's own pipeline, where level=4 runs the host's.
FREE_TIME = {"rbc-plan": 1, "price": 0, "modules": []}
TIER_OF_LEVEL = (0, 1, 2, 2, 3)
# Spreads a cost over the measures that rise together, so that noise cannot pick one.
RIDGE = 0.03

# A sample is the features of one size or two, and microseconds.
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


def planned(program: Program, source: str, flags: Sequence[str], folder: Path) -> Any:
    plan = folder / "plan.json"
    flags = ["-O2", *flags, "-mllvm", f"-rbc-write-plan={plan}"]
    corpus.compile_file(program, source, flags, folder / "out.o")
    return json.loads(plan.read_text())["modules"][0]


def sample_module(
    program: Program, source: str, kind: ProfileKind, folder: Path, samples: Samples
) -> None:
    def microseconds(*flags: str) -> float:
        times: list[float] = []
        # A small file's differences are no larger than the noise of one compile.
        while len(times) < 3 and sum(times) < 0.2:
            done = corpus.compile_file(program, source, flags, folder / "out.o")
            times.append(done.seconds)
        return 1e6 * min(times)

    profile = corpus.profile_flags(program, kind)
    rbc_flags = toolchain.rbc_flags("level=0")
    lowest = [*profile, *rbc_flags]
    plan = planned(program, source, lowest, folder)
    if not plan["regions"]:
        return
    at_o0, at_o2 = features(plan["size"], modules=1), features(plan["inlined"])
    base, late = microseconds("-O0", *profile), int(kind == "ir")
    host = microseconds("-O2", *profile) - base
    samples[f"Host{late}"].append((at_o0 + at_o2, host))
    if late:
        early = microseconds("-O2", *lowest) - microseconds("-O2", *rbc_flags)
        samples["Earlier"].append((at_o0, early))


def sample_regions(
    program: Program, bitcode: Path, mode: str, folder: Path, samples: Samples
) -> None:
    trace = folder / "trace.json"
    flags = [f"-ftime-trace={trace}", "-ftime-trace-granularity=40"]
    if mode == "level=4":
        (folder / "free.json").write_text(json.dumps(FREE_TIME))
        mode = f"plan={folder / 'free.json'}"
    plan = planned(program, str(bitcode), flags + toolchain.rbc_flags(mode), folder)
    generated: defaultdict[str, float] = defaultdict(float)
    if not plan["regions"]:
        return
    overhead = 0.0
    for event in json.loads(trace.read_text())["traceEvents"]:
        if event["name"] == "OptFunction":
            generated[event["args"]["detail"]] += event["dur"]
        elif event["name"] == "rbc inline" and mode.startswith("level"):
            samples["Cleanup"].append((features(plan["cleaned"]), event["dur"]))
        elif event["name"] == "rbc":
            overhead += event["dur"]
        if event["name"] in ("Total rbc inline", "Total rbc region"):
            overhead -= event["dur"]
    if mode == "level=1":
        samples["Overhead"].append((features(plan["size"], modules=1), overhead))
    was_cut = {region["function"] for region in plan["regions"] if region["part"]}
    timed = generated.keys() - was_cut
    for region in plan["regions"]:
        level, spent = min(region["level"], 4), 1e6 * region["spent"]
        before = features(region["size"])
        after = features(region.get("optimised", region["size"]))
        samples[f"Passes{level}"].append((before + after, spent))
        if region["function"] in timed:
            back_end = generated[region["function"]]
            samples[f"Reshaping{level}"].append((before, spent + back_end))
            samples[f"BackEnd{TIER_OF_LEVEL[level]}"].append((after, back_end))


def sample(program: Program, most_bytes: int, folder: Path, samples: Samples) -> None:
    for source, bitcode in zip(corpus.sources(program), corpus.bitcode(program, True)):
        if (corpus.source_tree(program) / source).stat().st_size > most_bytes:
            continue
        for mode in MODES:
            sample_regions(program, bitcode, mode, folder, samples)
        for kind in corpus.PROFILE_KINDS:
            sample_module(program, source, kind, folder, samples)


def fit(samples: Sequence[Sample]) -> list[float]:
    """Least squares with no negative rate, by coordinate descent.

    Dividing each error's square by the sample's size keeps the sum over a file
    unbiased without letting the largest functions decide everything.
    """
    count = len(samples[0][0])
    weighted = [(x, y, 1 / (sum(x) + 1)) for x, y in samples]
    moments = [sum(w * x[i] * y for x, y, w in weighted) for i in range(count)]
    gram = [
        [sum(w * x[i] * x[j] for x, _, w in weighted) for j in range(count)]
        for i in range(count)
    ]
    for i, row in enumerate(gram):
        row[i] *= 1 + RIDGE
    rates = [0.0] * count
    for _ in range(5000):
        for i, row in enumerate(gram):
            if row[i] > 0:
                residual = moments[i] - sum(g * r for g, r in zip(row, rates))
                rates[i] = max(0.0, rates[i] + residual / row[i])
    return rates


def source_text(samples: Samples) -> str:
    def row(name: str, half: int = 0) -> str:
        width = 1 + len(MEASURES)
        start = half * width
        rates = fit(samples[name])[start:][:width]
        return "{" + ", ".join(f"{round(rate, 3):.3g}" for rate in rates) + "}"

    def table(name: str, rows: range, half: int = 0) -> str:
        return "{\n" + "".join(f"    {row(f'{name}{i}', half)},\n" for i in rows) + "}"

    rates = {
        "HostAtO0[]": table("Host", range(2)),
        "HostAtO2[]": table("Host", range(2), half=1),
        "Earlier": row("Earlier"),
        "Overhead": row("Overhead"),
        "Cleanup": row("Cleanup"),
        "PassesBefore[]": table("Passes", range(5)),
        "PassesAfter[]": table("Passes", range(5), half=1),
        "Reshaping[]": table("Reshaping", range(2, 5)),
        "BackEnds[]": table("BackEnd", range(4)),
    }
    return "// Fitted by bench/run fit-costs.\n" + "".join(
        f"static constexpr Rates {name} = {value};\n" for name, value in rates.items()
    )


def run(args: argparse.Namespace) -> int:
    samples: Samples = defaultdict(list)
    with tempfile.TemporaryDirectory(prefix="rbc-fit-") as scratch:
        for program in corpus.selected_programs(args):
            measure.progress(f"Timing {program.name}")
            sample(program, 1000 * args.max_kilobytes, Path(scratch), samples)
    RATES.write_text(source_text(samples))
    print(RATES.read_text())
    return 0
