#!/usr/bin/env python3
"""Tunes the unroll, vector and interleave factors of a program's hottest loops."""

import argparse

import tuning

CANDIDATES = {
    "vector": [1, 4, 8, 16, 32],
    "interleave": [1, 2, 4],
    "unroll": [1, 2, 4, 8, 16],
}


def weigh(pause: tuning.Pause) -> float:
    """How many instructions run in an innermost loop."""
    names = ["is_innermost", "count", "instruction_count"]
    innermost, count, size = pause.client.get_many(f"{pause.where}/{n}" for n in names)
    return float(innermost * count * size)


def search(tuner: tuning.Tuner) -> None:
    loops = [tuning.Site.of(pause) for pause in tuner.hottest(weigh)]
    for number, loop in enumerate(loops, 1):
        tuning.say(f"[{number}/{len(loops)}] {loop}")
        for factor in tuner.args.only or CANDIDATES:
            for value in CANDIDATES[factor]:
                tuner.attempt(loop, f"{factor}_factor", value)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--only", choices=CANDIDATES, action="append", help="tune just this factor"
    )
    tuning.main(parser, "loop", search)
