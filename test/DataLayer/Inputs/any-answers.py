"""Usage: any-answers.py FOLDER SEEDS SOURCE... -- CLANG...

Under contrary.py each program must do what it does with stock clang, and its plan
must give the same bytes. Seed 0 stands for the least optimisation.
"""

import shlex
import subprocess
import sys
from pathlib import Path

split = sys.argv.index("--")
folder, seeds, *sources = sys.argv[1:split]
Path(folder).mkdir(exist_ok=True)
contrary = [sys.executable, str(Path(__file__).with_name("contrary.py"))]


def build(name, compiler, source, *options):
    flags = [flag for option in options for flag in ("-mllvm", f"-rbc-{option}")]
    program = Path(folder, name)
    subprocess.check_call([*compiler, "-O2", source, *flags, "-lm", "-o", program])
    return program


for source in sources:
    wanted = subprocess.check_output([build("stock", ["clang"], source)])
    for seed in seeds.split(","):
        for budget in "auto", "100%":
            print(source, seed, budget, flush=True)
            driver = shlex.join(contrary + [seed] * (seed != "0"))
            clang, plan = sys.argv[split + 1:], Path(folder, "plan.json")
            options = f"budget={budget}", f"driver={driver}", f"write-plan={plan}"
            driven = build("driven", clang, source, *options)
            assert subprocess.check_output([driven]) == wanted
            replayed = build("replayed", clang, source, f"plan={plan}")
            assert replayed.read_bytes() == driven.read_bytes()
