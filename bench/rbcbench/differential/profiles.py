"""Makes profiles that lie, by editing a true one in llvm-profdata's text form."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from .. import measure
from ..toolchain import llvm

RECORD = re.compile(
    r"^(?P<name>.+)\n# Func Hash:\n(?P<hash>\d+)\n"
    r"# Num Counters:\n\d+\n# Counter Values:\n(?P<counts>(?:\d+\n)+)",
    re.MULTILINE,
)

# Gives a function's new hash and counters from its name, hash and counters.
Distortion = Callable[[str, int, list[int]], tuple[int, list[int]]]


def _stale(name: str, cfg_hash: int, counts: list[int]) -> tuple[int, list[int]]:
    """As after edits: a function may have another shape, or other behaviour."""
    draw = random.Random(name)
    return draw.choice(
        [
            (cfg_hash ^ 1, counts),
            (cfg_hash, [*counts, 1]),
            (cfg_hash, draw.sample(counts, len(counts))),
            (cfg_hash, counts),
        ]
    )


DISTORTIONS: dict[str, Distortion] = {
    "true": lambda _, cfg_hash, counts: (cfg_hash, counts),
    "inverted": lambda _, cfg_hash, counts: (
        cfg_hash,
        [0 if count > 99 else 10**6 // (count + 1) ** 3 for count in counts],
    ),
    "all-zero": lambda _, cfg_hash, counts: (cfg_hash, [0] * len(counts)),
    "stale": _stale,
}


def write_profile(source: Path, distortion: str, output: Path) -> None:
    """Makes a merged profile from a raw or a merged one."""
    merge: measure.Command = [llvm("llvm-profdata"), "merge"]

    def distort(record: re.Match[str]) -> str:
        cfg_hash, counts = DISTORTIONS[distortion](
            record["name"], int(record["hash"]), [*map(int, record["counts"].split())]
        )
        fields = [record["name"], cfg_hash, len(counts), *counts]
        return "".join(f"{field}\n" for field in fields)

    if distortion != "true":
        text = measure.run([*merge, "--text", source]).stdout
        source = output.with_suffix(".proftext")
        source.write_text(RECORD.sub(distort, text))
    measure.run([*merge, source, "-o", output])
