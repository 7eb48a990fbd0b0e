"""Checks that generated loops behave as before, under true and inverted profiles."""

import argparse
import itertools
import random
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

from generate_loops import program

UNOPTIMISED = ["-O0", "-Xclang", "-disable-O0-optnone"]
WITH_METADATA = ["-O1", "-Xclang", "-disable-llvm-passes"]
ROTATED = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop(loop-rotate)"
# Modules take these in turn: clang's flags, and the passes to run.
FORMS = (
    (UNOPTIMISED, "function(fplicm)"),
    (UNOPTIMISED + ["-g"], "function(mem2reg,fplicm)"),
    (WITH_METADATA, f"inferattrs,function({ROTATED},simplifycfg,fplicm)"),
    (WITH_METADATA, "inferattrs,function(sroa,early-cse,simplifycfg,fplicm,fplicm)"),
    (UNOPTIMISED, "function(fplicm<basic>)"),
    (WITH_METADATA, "default<O2>"),
)
# The share of branches whose weights are turned round.
PROFILES = {"true": 0.0, "partly inverted": 0.3, "inverted": 1.0}


def run(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        sys.exit(
            f"status {done.returncode} from {shlex.join(map(str, command))} in {cwd}\n"
            f"{done.stdout[-200:]}{done.stderr[-2000:]}"
        )
    return done.stdout


def invert(ir: str, share: float) -> str:
    """Makes rare paths look frequent, at a share of the branches. Loops keep their
    trip counts, or the pass would see nothing worth changing."""
    rng = random.Random(0)
    weights = dict(re.findall(r'^(!\d+) = !{!"branch_weights", (.*)}$', ir, re.M))

    def flip(branch: re.Match[str]) -> str:
        closes_loop = re.search(r"%(for|do)\.body", branch[1])
        if branch[2] not in weights or closes_loop or rng.random() >= share:
            return branch[0]
        flipped = ", ".join(reversed(weights[branch[2]].split(", ")))
        return f'{branch[1]}!prof !{{!"branch_weights", {flipped}}}'

    return re.sub(r"^(.*)!prof (!\d+)", flip, ir, flags=re.M)


def check_module(opt: list[str], seed: int, loops: int, folder: Path) -> Counter[str]:
    """Counts the functions that were changed, and the kinds of repair."""
    flags, passes = FORMS[seed % len(FORMS)]
    (folder / "loops.c").write_text(program(seed, loops))
    clang = ["clang", "-w", "-fuse-ld=lld", "-fno-discard-value-names"]
    run(*clang, "-fprofile-instr-generate=raw", "loops.c", "-lm", cwd=folder)
    expected = run("./a.out", cwd=folder)
    run("llvm-profdata", "merge", "raw", "-o", "counts", cwd=folder)
    emit = ["-fprofile-instr-use=counts", "-S", "-emit-llvm", "-o", "-"]
    ir = run(*clang, *flags, *emit, "loops.c", cwd=folder)

    counts: Counter[str] = Counter()
    for profile, share in PROFILES.items():
        (folder / "in.ll").write_text(invert(ir, share))
        options = [f"-passes={passes}", "-pass-remarks-output=remarks"]
        options += ["-rbc-only=fplicm", "-pass-remarks-filter=fplicm"]
        run(*opt, *options, "in.ll", "-o", "out.bc", cwd=folder)
        run(*clang, "out.bc", "-lm", cwd=folder)
        lines = run("./a.out", cwd=folder).splitlines()
        for want, got in itertools.zip_longest(expected.splitlines(), lines):
            if want != got:
                sys.exit(f"seed {seed}, {profile} profile: '{got}', not '{want}'")
        changes = re.findall(
            r"^Function: +(loop\d+)\nArgs:\n.*\n  - Repair: +'?([\w -]+)",
            (folder / "remarks").read_text(),
            re.M,
        )
        counts[profile] = len({function for function, _ in changes})
        counts.update(repair for _, repair in changes)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--modules", type=int, default=len(FORMS))
    parser.add_argument("--loops", type=int, default=150, help="in each module")
    parser.add_argument("--seed", type=int, default=0, help="of the first module")
    parser.add_argument("folder", type=Path, help="keeps the last module's files")
    parser.add_argument("opt", nargs=argparse.REMAINDER, help="opt with the plugin")
    args = parser.parse_args()

    args.folder.mkdir(parents=True, exist_ok=True)
    counts: Counter[str] = Counter()
    for seed in range(args.seed, args.seed + args.modules):
        counts += check_module(args.opt, seed, args.loops, args.folder)
    total = args.modules * args.loops
    changed = counts["true"]
    print(f"{total} loops behave as before")
    for profile in PROFILES:
        print(f"changed under {profile} profiles: {counts.pop(profile, 0)}")
    for repair, count in sorted(counts.items()):
        print(f"{repair}: {count}")
    if 2 * changed <= total:
        sys.exit("most loops should have been changed")


if __name__ == "__main__":
    main()
