"""Usage: contrary.py [SEED]. A driver that takes away all the optimisation that it
may, or with a seed answers at random."""

import random
import sys
from contextlib import suppress

import rbc

driver = rbc.Driver()
passes = driver.get("/pipeline/orderable")
rng = random.Random(sys.argv[-1])
LEAST = {"level": 0, "inline": False, "hoist": False, "skip": True, "passes": ""}
ANY = {
    "level": lambda: rng.randrange(7),
    "inline": lambda: rng.random() < 0.6,
    "hoist": lambda: rng.random() < 0.8,
    "skip": lambda: rng.random() < 0.1,
    "passes": lambda: ",".join(rng.choices(passes, k=rng.randrange(12))),
    "unroll_factor": lambda: rng.choice([0, 0, 1, 2, 3, 5]),
    "vector_factor": lambda: rng.choice([0, 1, 2, 8, 16]),
    "interleave_factor": lambda: rng.choice([0, 1, 2]),
}

points = ["source-loop", "call", "region", "order", "pass", "hoist", "loop"]
for pause in driver.pauses(*points):
    for choice, proposed in pause.choices.items():
        value = ANY[choice]() if sys.argv[1:] else LEAST.get(choice, 1)
        if value != proposed:
            with suppress(rbc.Refused):
                pause[choice] = value
