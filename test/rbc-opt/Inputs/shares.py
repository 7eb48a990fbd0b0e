"""Says how much of the host's optimiser time each module of a plan took."""

import json
import sys


def show(name, times):
    spent = sum(time["total"] - time["base"] for time in times)
    share = spent / sum(time["host"] for time in times)
    verdict = "over" if share > 0.45 else "under" if share < 0.35 else "about"
    print(f"{name}: {verdict} 40% ({share:.0%})")


with open(sys.argv[1]) as file:
    modules = json.load(file)["modules"]
for module in modules:
    show(module["source"], [module["time"]])
show("all", [module["time"] for module in modules])
