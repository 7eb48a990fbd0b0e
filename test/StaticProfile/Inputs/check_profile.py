"""Checks a program's profile against counts taken by an independent oracle.

    check_profile.py --opt '%opt' PROGRAM
        rbc counts the program. Each entry count and branch weight that it reads
        back must equal the oracle's.
    check_profile.py --opt '%opt' --passes fplicm PROGRAM
        The passes then transform the program. They must change it, and the block
        counts that its weights predict must be those of the transformed program.

PROGRAM is C, C++ or IR without a profile, and has a main function. The oracle
edits the IR's text to count every block and branch, and shares no code with rbc.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

NAME = r'(?:"[^"]*"|[-\w.$]+)'
ORACLE = r"""
#include <stdio.h>
unsigned long long oracle[SIZE];
__attribute__((destructor)) static void report(void) {
  FILE *out = fopen("oracle.txt", "w");
  for (int i = 0; i < SIZE; ++i) fprintf(out, "%llu\n", oracle[i]);
  fclose(out);
}
"""


def run(*command, **options):
    result = subprocess.run(command, text=True, capture_output=True, **options)
    if result.returncode != 0:
        sys.exit(f"status {result.returncode}: {shlex.join(command)}\n{result.stderr}")
    return result


def instructions(text):
    """Gives (function, block, instruction); the first two are None outside one."""
    function = block = None
    continued = r"\n(?:    +| +(?=\]))"
    for line in re.sub(continued, " ", text).splitlines():
        if found := re.match(rf"define .*?@({NAME})\(", line):
            function, block = found[1].strip('"'), None
        elif line == "}":
            function = block = None
        elif function and (found := re.match(rf"({NAME}):", line)):
            block = found[1].strip('"')
        yield function, block, line


def choices(function, line):
    """For a branch, the test that sends it to each successor but the default."""
    if found := re.match(r"  br i1 (\S+),", line):
        return [(0, f"eq i1 {found[1]}, true")], 1
    if found := re.match(r"  switch (\w+) (\S+),", line):
        values = re.findall(r"\w+ (\S+), label", line.split("[", 1)[1])
        tests = [f"eq {found[1]} {found[2]}, {value}" for value in values]
        return list(enumerate(tests, 1)), 0
    if found := re.match(r"  indirectbr (ptr \S+),", line):
        labels = re.findall(rf"label (%{NAME})", line)
        tests = [f"eq {found[1]}, blockaddress(@{function}, {to})" for to in labels]
        return list(enumerate(tests))[::-1], 0
    return None


def add_oracle(text):
    """The IR with counters, and what each counts: a block, or a block's edge."""
    keys, lines, pending = [], [], False

    def bump(index):
        address = f"%oracle.{len(lines)}"
        lines.append(f"  {address} = getelementptr i64, ptr @oracle, i64 {index}")
        lines.append(f"  atomicrmw add ptr {address}, i64 1 monotonic")

    for function, block, line in instructions(text):
        if block and re.match(rf"{NAME}:", line):
            pending = True
        elif pending and not re.match(rf"  %{NAME} = (phi|landingpad) ", line):
            pending = False
            bump(len(keys))
            keys.append((function, block))
        if block and (branch := choices(function, line)):
            tests, default = branch
            index = len(keys) + default
            for successor, test in tests:
                new = f"%oracle.{len(lines)}"
                lines.append(f"  {new}.is = icmp {test}")
                taken = len(keys) + successor
                lines.append(f"  {new} = select i1 {new}.is, i64 {taken}, i64 {index}")
                index = new
            bump(index)
            keys += [(function, block, i) for i in range(line.count("label %"))]
        lines.append(line)
    return "\n".join([*lines, "@oracle = external global i64"]), keys


class Checker:
    def __init__(self, args):
        self.args = args

    def opt(self, passes, text):
        return run(*shlex.split(self.args.opt), "-S", f"-passes={passes}", input=text)

    def execute(self, text, *extra):
        Path("program.ll").write_text(text)
        flags = ["-w", "-fuse-ld=lld", *shlex.split(self.args.flags), *extra]
        run("clang++", *flags, "program.ll", "-o", "program")
        env = {**os.environ, "LLVM_PROFILE_FILE": "run.profraw"}
        return run("./program", *self.args.arguments, env=env).stdout

    def load(self, source):
        if source.suffix == ".ll":
            return self.opt("instnamer", source.read_text()).stdout
        flags = ["-w", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm"]
        flags += shlex.split(self.args.cflags)
        text = run("clang", *flags, str(source), "-o", "-").stdout
        return self.opt("instnamer", text).stdout

    def profile(self, text):
        """The IR with rbc's counts, and the program's output."""
        counting = self.opt(f"rbc-instrument<{self.args.mode}>", text).stdout
        output = self.execute(counting, "-fprofile-generate")
        run("llvm-profdata", "merge", "run.profraw", "-o", "run.profdata")
        return self.opt("rbc-profile-use<file=run.profdata>", text).stdout, output

    def measure(self, text, expected_output):
        counting, keys = add_oracle(text)
        Path("oracle.c").write_text(ORACLE.replace("SIZE", str(len(keys))))
        if self.execute(counting, "-xc", "oracle.c", "-xnone") != expected_output:
            sys.exit("the program's output changed")
        return dict(zip(keys, map(int, Path("oracle.txt").read_text().split())))

    def predict(self, text):
        # With no summary, weights are read as ratios, as LLVM's passes read them.
        listing = self.opt("print<rbc-counts>", text.replace("ProfileSummary", "X"))
        for line in listing.stderr.splitlines():
            if found := re.match(r"function (.*): ", line):
                function = found[1]
            elif found := re.match(r"  block (.*): (.*)", line):
                yield (function, found[1]), float(found[2])


def attached_counts(text):
    """Each entry count and weight, and the unwinds to each landing pad."""
    nodes = dict(re.findall(r'^!(\d+) = !\{!"\w+", (.*)\}', text, re.M))

    def counts(line):
        found = re.search(r"!prof !(\d+)", line)
        return found and list(map(int, re.findall(r"i\d+ (\d+)", nodes[found[1]])))

    calls, unwinds = None, Counter()
    for function, block, line in instructions(text):
        if line.startswith("define"):
            calls = counts(line) or [-1]
        elif block and calls:
            yield (function, block), calls.pop()
        elif block and choices(function, line):
            for index, count in enumerate(counts(line) or [0] * line.count("label %")):
                yield (function, block, index), count
        elif found := re.search(rf"unwind label %({NAME})", line):
            unwinds[function, found[1]] += (counts(line) or [0])[-1]
    yield from unwinds.items()


def check(args):
    checker = Checker(args)
    text, output = checker.profile(checker.load(args.program))
    if args.passes:
        before = checker.opt(args.prepare, text).stdout
        text = checker.opt(args.passes, before).stdout
        if text == checker.opt("verify", before).stdout:
            sys.exit(f"{args.passes} changed nothing")
        text = checker.opt("function(instnamer)", text).stdout
    claims = dict(checker.predict(text) if args.passes else attached_counts(text))
    truth = checker.measure(text, output)

    def allowed(count):
        return args.tolerance * count + 1 if args.passes else 0

    wrong = [k for k in claims if abs(claims[k] - truth[k]) > allowed(truth[k])]
    for key in wrong:
        print(*key, f"has count {claims[key]:g} but ran {truth[key]} times")
    print(f"{len(claims) - len(wrong)} of {len(claims)} counts are right")
    return bool(wrong or not claims)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--opt", required=True, help="opt, with the plugin loaded")
    parser.add_argument("--mode", default="edges", help="rbc-instrument's parameters")
    parser.add_argument("--prepare", default="verify", help="passes to run first")
    parser.add_argument("--passes", help="the transform to check")
    parser.add_argument("--tolerance", type=float, default=0.01, help="relative")
    parser.add_argument("--cflags", default="", help="for making IR from source")
    parser.add_argument("--flags", default="", help="for making a program from IR")
    parser.add_argument("program", type=lambda name: Path(name).resolve())
    parser.add_argument("arguments", nargs="*")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        return check(args)


if __name__ == "__main__":
    sys.exit(main())
