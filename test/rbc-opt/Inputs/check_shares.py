"""Checks that a plan keeps to a share of the host's time, and favours kernel.c.

Usage: check_shares.py PLAN SHARE
"""

import json
import sys


def share(*times):
    spent = sum(time["total"] - time["base"] for time in times)
    return spent / sum(time["host"] for time in times)


with open(sys.argv[1]) as file:
    times = {module["source"]: module["time"] for module in json.load(file)["modules"]}
budget = float(sys.argv[2])
hot, cold = share(times["kernel.c"]), share(times["main.c"])
whole = share(*times.values())
assert cold < budget < hot, (cold, hot)
assert 0.5 * budget < whole < 1.1 * budget, whole
