"""SQLite's amalgamation and shell, on a shop's database."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from ..generate import Source, write_lines
from ..program import Program, Runs, Workload


def statements(source: Source, orders: int) -> Iterator[str]:
    """Fills the tables, with the look-ups and updates of a live shop between."""
    customers, products = orders // 5, orders // 12
    yield "BEGIN;"
    for key in range(customers):
        values = f"{key}, '{source.name()}', '{source.word()}', '{source.date()}'"
        yield f"INSERT INTO customer VALUES({values});"
    for key in range(products):
        price = f"{source.lognormvariate(3, 1):.2f}"
        values = f"{key}, '{source.sentence()}', {source.randrange(30)}, {price}, 500"
        yield f"INSERT INTO product VALUES({values});"
    for key in range(orders):
        customer = source.randrange(customers)
        yield f"INSERT INTO purchase VALUES({key}, {customer}, '{source.date()}', 0);"
        bought = source.sample(range(products), source.randint(1, 6))
        lines = ", ".join(f"({key}, {item}, {source.randint(1, 9)})" for item in bought)
        yield f"INSERT INTO line VALUES {lines};"
        if source.random() < 0.3:
            yield f"UPDATE product SET stock = stock - 1 WHERE id = {bought[0]};"
        if source.random() < 0.1:
            yield (
                "SELECT name, count(*), max(day) FROM customer c JOIN purchase p "
                f"ON p.customer = c.id WHERE c.id = {customer};"
            )
    yield "COMMIT;"


def write_inputs(workload: Workload, folder: Path) -> Runs:
    stranger = workload == "stranger"
    script = "stranger.sql" if stranger else "everyday.sql"
    for name in ("schema.sql", script):
        shutil.copy(PROGRAM.assets / name, folder)
    source = Source(workload)
    orders = source.scaled(5000 if stranger else 15000)
    write_lines(folder / "data.sql", statements(source, orders))
    reads = (f"'.read in/{name}'" for name in ("schema.sql", "data.sql", script))
    return [f"-init /dev/null -bail :memory: {' '.join(reads)}"]


PROGRAM = Program(
    name="sqlite",
    source_package="sqlite3",
    needs=("make", "tcl"),
    prepare="make -f main.mk TOP=. BCC=clang-22 sqlite3.c shell.c",
    sources=("sqlite3.c", "shell.c"),
    flags=("-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION"),
    libraries=("-lm",),
    write_inputs=write_inputs,
)
