"""The JSON processor jq, trained on its own test suite as a project's CI would do.

The suite mostly compiles tiny filters, so its profile says little about the other
inputs, which run long filters over a shop's orders.
"""

import shutil
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload
from .nlohmann import order

FEATURES = (
    "ALLOCA_H ATEXIT CEIL FABS FLOOR GETTIMEOFDAY GMTIME_R ISATTY LOCALTIME_R LOG LOG2 "
    "MEMMEM MKSTEMP POW PTHREAD_KEY_CREATE PTHREAD_ONCE ROUND SQRT STRFTIME STRPTIME "
    "TM_TM_GMT_OFF COS SIN ATAN"
)


def write_inputs(workload: Workload, folder: Path) -> Runs:
    if workload == "train":
        return ["-L in/modules --run-tests in/jq.test"]
    source, stranger = Source(workload), workload == "stranger"
    script = "stranger.jq" if stranger else "everyday.jq"
    shutil.copy(PROGRAM.assets / script, folder)
    count = source.scaled(1000 if stranger else 11000)
    write_lines(folder / "orders", (order(source, key) for key in range(count)))
    return [f"{'-S -C -a' if stranger else '-c'} -s -f in/{script} in/orders"]


PROGRAM = Program(
    name="jq",
    source_package="jq",
    # The built-in filters become a string literal. Objects' hashes get a fixed seed.
    prepare="rm src/inject_errors.c; echo '#define JQ_VERSION \"1\"' >src/version.h; "
    "sed -i 's/hash_seed = seed/hash_seed = 1/' src/jv.c; "
    r"""sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' src/builtin.jq >src/builtin.inc""",
    sources=("src/*.c",),
    shipped_inputs=("tests/jq.test", "tests/modules"),
    flags=(
        "-I.",
        "-D_GNU_SOURCE",
        "-DIEEE_8087",
        *(f"-DHAVE_{feature}" for feature in FEATURES.split()),
    ),
    libraries=("-lm",),
    write_inputs=write_inputs,
)
