"""Measures reads and steps a second from Python, and what no driver costs.

A step is a random pass and an observation; episodes of 50 steps start from a
snapshot. The peer starts opt for each of the same steps, and observes nothing.
"""

import argparse
import random
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from .. import corpus, debian, measure, package
from ..package import rbc
from ..toolchain import llvm, plugin, rbc_flags

EPISODE = 50
LEAST_READS, LEAST_STEPS, LEAST_RATIO, MOST_IDLE_SHARE = 20000, 2200, 20, 0.005
STEERING = re.compile(r"rbc::(Steering::|Hook|Choice::|DriverLimits::|data::)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--source", type=Path, default=package.KERNELS["sparse"])
    parser.add_argument("--episodes", type=measure.positive, default=40)
    parts = ["speed", "idle"]
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)


def rate(count: int, work: Callable[[], object]) -> float:
    """By the wall clock, since two processes take turns. The best of three."""

    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return count / min(seconds() for _ in range(3))


def speed(args: argparse.Namespace, folder: Path) -> bool:
    source, count = args.source, args.episodes
    code, rng = package.bitcode(source, folder), random.Random(0)
    with rbc.Server(code) as server:
        print(f"{source.name}: {server.get('/instruction_count')} instructions\n")
        start = server.snapshot()
        leaves = [p for p, kind in server.walk("/functions") if kind == "integer"]
        paths = rng.choices(leaves, k=20000)
        passes = [f"function({name})" for name in server.get("/pipeline/orderable")]
        episodes = [rng.choices(passes, k=EPISODE) for _ in range(count)]

        def serve() -> None:
            for episode in episodes:
                server.restore(start)
                for step in episode:
                    server.step(step, observe="/features")

        def start_opt() -> None:
            state, opt = code, [str(llvm("opt")), f"-load-pass-plugin={plugin()}"]
            for step in episodes[0]:
                measure.run([*opt, f"-passes={step}", state, "-o", folder / "state"])
                state = folder / "state"

        reads = rate(len(paths), lambda: [server.get(path) for path in paths])
        batched = rate(5000, lambda: server.get_many(paths[:5000]))
        steps = rate(count * EPISODE, serve)
        restores = rate(500, lambda: list(map(server.restore, [start] * 500)))
        peer = rate(EPISODE, start_opt)
    rows = [
        ("Reads, one a request", reads),
        ("Reads, in a batch", batched),
        ("Restores", restores),
        ("Steps", steps),
        ("Steps, starting opt for each", peer),
    ]
    measure.print_table(["", "A second"], [[name, f"{n:,.0f}"] for name, n in rows])
    print(f"A step is {steps / peer:.0f}x as fast as starting opt.")
    return reads >= LEAST_READS and steps >= max(LEAST_STEPS, LEAST_RATIO * peer)


def idle(folder: Path) -> bool:
    """Counts the instructions under the hook's functions, with no driver."""
    debian.install("valgrind")
    lua, counts = corpus.PROGRAMS["lua"], folder / "callgrind"
    [source] = [name for name in corpus.sources(lua) if name.endswith("ltable.c")]
    tool = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={counts}"]
    flags = ["-O2", *rbc_flags()]
    corpus.compile_file(lua, source, flags, folder / "o", [*tool, llvm("clang")])
    annotate = ["callgrind_annotate", "--inclusive=yes", "--threshold=100", "--auto=no"]
    listing = measure.run([*annotate, counts]).stdout
    lines = re.findall(r"^ *([\d,]+) (.*)", listing, re.MULTILINE)
    costs = [(int(count.replace(",", "")), name) for count, name in lines]
    ours = [(count, name) for count, name in costs if STEERING.search(name)]
    if not ours:
        raise measure.BenchError(f"{plugin()}: callgrind found none of its symbols")
    share = sum(count for count, _ in ours) / costs[0][0]
    nodes = sum("rbc::data::" in name for _, name in ours)
    print(f"With no driver: {share:.4%} of {costs[0][0]:,} instructions,", end=" ")
    print(f"and {nodes} functions of the data layer ran.")
    return share < MOST_IDLE_SHARE and not nodes


def run(args: argparse.Namespace) -> int:
    package.use_build()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        met = [
            speed(args, folder) if part == "speed" else idle(folder)
            for part in args.parts
        ]
    print(f"Checks against regressions: {'passed' if all(met) else 'failed'}")
    return 0 if all(met) else 1
