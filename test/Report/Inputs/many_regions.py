"""Prints a report of many regions, in files of 100. Region N has the weight N."""

import json
import sys


def region(n):
    return {
        "function": f"f{n}",
        "level": n % 7,
        "weight": n,
        "predicted": n % 97 / 1e4,
        "size": {"blocks": 2, "instructions": 10},
        "graph": [{"size": 4, "to": [1]}, {"size": 6}],
    }


modules = [
    {
        "source": f"file{first}.c",
        "prices": {"inlining": 1, "splitting": 1},
        "regions": [region(n) for n in range(first, first + 100)],
    }
    for first in range(0, int(sys.argv[1]), 100)
]
print(json.dumps({"rbc-plan": 1, "modules": modules}))
