#!/usr/bin/env python3
"""Tunes which passes run on a program's hottest regions, and in what order."""

import argparse
import random
import re
from typing import Any

import tuning


def mutate(order: list[str], passes: list[str], rng: random.Random) -> list[str]:
    """Takes a pass out, moves one, or puts a few in."""
    order = list(order)
    if order and rng.random() < 0.3:
        taken = order.pop(rng.randrange(len(order)))
        added = [taken] if rng.random() < 0.5 else []
    else:
        added = rng.choices(passes, k=rng.randint(1, 6))
    for name in added:
        order.insert(rng.randint(0, len(order)), name)
    return order


def search(tuner: tuning.Tuner) -> None:
    pipeline: dict[str, Any] = {}

    def weigh(pause: tuning.Pause) -> float:
        for name in {"levels", "orderable"} - set(pipeline):
            pipeline[name] = pause.client.get(f"/pipeline/{name}")
        regions = pause.client.get(f"/functions/{pause.function}/regions")
        return float(sum(region["weight"] for region in regions))

    rng = random.Random(tuner.args.seed)
    regions = tuner.hottest(weigh)
    for number, pause in enumerate(regions, 1):
        site = tuning.Site.of(pause)
        tuning.say(f"[{number}/{len(regions)}] {site}")
        # The levels' own orders are good places to start from.
        for order in dict.fromkeys(level["passes"] for level in pipeline["levels"]):
            tuner.attempt(site, "passes", order)
        for _ in range(tuner.args.trials):
            best = str(tuner.answers.get((site, "passes"), pause["passes"]))
            # A comma in parentheses is part of a step.
            steps = re.findall(r"(?:\(.*?\)|[^,])+", best)
            changed = mutate(steps, pipeline["orderable"], rng)
            tuner.attempt(site, "passes", ",".join(changed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=tuning.positive, default=30, help="a region")
    parser.add_argument("--seed", type=int, default=0)
    tuning.main(parser, "order", search)
