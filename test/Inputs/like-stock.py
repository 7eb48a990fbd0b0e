"""Checks that a program behaves with rbc as it does with stock clang.

Usage: like-stock.py [--crashes] [--run-with COMMAND] SCRATCH RBC_CLANG... -- FLAGS...

The program trains with no arguments. Each build runs with none and with one, so
that a test can reach code that its profile calls cold.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path

CUT = "-mllvm -rbc-min-region-size=1"
UNTRAINED = [f"-mllvm -rbc-level={level}" for level in (0, 1, 6)]
# With the counters of a learning build.
UNTRAINED += [f"-mllvm -rbc-learn=@unit {more}" for more in ("", UNTRAINED[0])]
TRAINED = [CUT, f"{CUT} -mllvm -rbc-budget=40%"]

split = sys.argv.index("--")
parser = argparse.ArgumentParser()
parser.add_argument("--crashes", action="store_true", help="with one argument")
parser.add_argument("--run-with", default="", help="an emulator; skips the profile")
parser.add_argument("scratch", type=Path)
parser.add_argument("rbc", nargs=argparse.REMAINDER)
args = parser.parse_args(sys.argv[1:split])
flags = ["-O2", "-fuse-ld=lld", *sys.argv[split:][1:]]
stock = [next(word for word in args.rbc if word.startswith("clang"))]
args.scratch.mkdir(exist_ok=True)
program = args.scratch / "program"


def build(command):
    subprocess.run([*command, *flags, "-o", program], check=True)


def run(*arguments, env=None):
    command = [*shlex.split(args.run_with), program, *arguments]
    done = subprocess.run(command, capture_output=True, env=env, cwd=args.scratch)
    return done.returncode, done.stdout


build(stock)
expected = [run(), run("other")]
if expected[0][0] != 0 or args.crashes == (expected[1][0] == 0):
    sys.exit(f"with stock clang the program gives {expected}")

variants = [variant.split() for variant in UNTRAINED]
if not args.run_with:
    raw, merged = args.scratch / "train.profraw", args.scratch / "train.profdata"
    # Counters can keep a reference alive, though it never runs.
    build([*stock, "-fprofile-instr-generate", "-Wl,--unresolved-symbols=ignore-all"])
    run(env={"LLVM_PROFILE_FILE": str(raw)})
    subprocess.run(["llvm-profdata", "merge", raw, "-o", merged], check=True)
    variants += [[f"-fprofile-instr-use={merged}", *v.split()] for v in TRAINED]
    # A budget that ran out after the passes: level 4 goes through the middle tier.
    prices = {"inlining": 0, "splitting": 0, "selection": 1e18}
    sources = [Path(flag).name for flag in flags if flag.endswith((".c", ".cpp"))]
    plan = {
        "rbc-plan": 1,
        "options": {"budget": "50%"},
        "modules": [{"source": s, "prices": prices, "regions": []} for s in sources],
    }
    (args.scratch / "overrun.json").write_text(json.dumps(plan))
    variants.append(["-mllvm", f"-rbc-plan={args.scratch / 'overrun.json'}"])

for variant in variants:
    build([*args.rbc, *variant])
    actual = [run(), run("other")]
    if actual != expected:
        sys.exit(f"with {variant}: got {actual}, expected {expected}")
