"""Checks that a program prints and exits under rbc-sim as it does natively.

Usage: everywhere.py SOURCE SCRATCH_PREFIX [ARGUMENT...]
"""

import subprocess
import sys

SETUPS = (
    "-rbc-level=0 -mdes=impact-1",
    "-rbc-level=4 -mdes=impact-2 -mdes-set=predication=none",
    "-rbc-level=6 -mdes=impact-8",
    "-rbc-level=6 -mdes-set=registers.integer=16 -mdes-set=registers.float=16",
    "-rbc-budget=30% -mdes-set=speculation=restricted",
    "-rbc-level=6 -mdes=impact-8 -mdes-set=predication=full -mdes-set=pipelining=always"
    " -mdes-set=speculation=sentinel",
)

source, scratch, *arguments = sys.argv[1:]
clang = ["clang++" if source.endswith(".cpp") else "clang", "-O2", "-w", source]
subprocess.run([*clang, "-lm", "-o", f"{scratch}.native"], check=True)
unoptimised = "-g -Xclang -disable-llvm-passes -emit-llvm -c".split()
subprocess.run([*clang, *unoptimised, "-o", f"{scratch}.bc"], check=True)


def outcome(command):
    result = subprocess.run([*command, *arguments], stdout=subprocess.PIPE)
    return result.returncode, result.stdout


native = outcome([f"{scratch}.native"])
for setup in SETUPS:
    simulated = outcome(["rbc-sim", "-verify", *setup.split(), f"{scratch}.bc", "--"])
    if simulated != native:
        sys.exit(f"{setup}:\n  native    {native}\n  simulated {simulated}")
