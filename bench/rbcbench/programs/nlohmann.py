"""A template-heavy program on nlohmann-json, which summarises orders.

Stranger inputs convert them to binary formats, and compute and apply patches.
"""

import json
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def order(source: Source, key: int) -> str:
    items = [
        {
            "name": source.word(),
            "count": source.randint(1, 9),
            "price": round(source.lognormvariate(3, 1), 2),
        }
        for _ in range(source.randint(1, 6))
    ]
    return json.dumps(
        {
            "id": key,
            "day": source.date(),
            "customer": {"name": source.name(), "city": source.word()},
            "paid": source.random() < 0.8,
            "note": source.sentence() if source.random() < 0.4 else None,
            "tags": source.words(source.randrange(4)),
            "items": items,
        }
    )


def write_inputs(workload: Workload, folder: Path) -> Runs:
    source = Source(workload)
    mode, count = ("convert", 5500) if workload == "stranger" else ("summarise", 28000)
    orders = (order(source, key) for key in range(source.scaled(count)))
    write_lines(folder / "orders", orders)
    return [f"{mode} in/orders"]


PROGRAM = Program(
    name="json",
    needs=("nlohmann-json3-dev",),
    sources=("orders.cpp",),
    flags=("-std=c++17", "-DNDEBUG"),
    cxx=True,
    write_inputs=write_inputs,
)
