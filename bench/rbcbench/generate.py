"""Makes seeded data that is shaped like real data: prose, logs and tables."""

import itertools
import random
import struct
from collections.abc import Callable, Iterable
from pathlib import Path

from .program import Workload

SEEDS: dict[Workload, int] = {"train": 1, "test": 2, "stranger": 3}


class Source(random.Random):
    """Random numbers, and words whose frequencies follow Zipf's law."""

    def __init__(self, workload: Workload) -> None:
        super().__init__(SEEDS[workload])
        onsets = "b c d f g h l m n p r s t v w st tr ch sh pl gr th".split() + [""]
        rhymes = "a e i o u ea ou an en in on er or al es ed ing ion".split()
        self.vocabulary = [
            "".join(
                self.choice(onsets) + self.choice(rhymes)
                for _ in range(1 + (rank > 40) + self.randrange(1 + (rank > 400) * 2))
            )
            for rank in range(12000)
        ]
        ranks = range(1, len(self.vocabulary) + 1)
        self._weights = list(itertools.accumulate(1 / rank for rank in ranks))

    def words(self, count: int) -> list[str]:
        return self.choices(self.vocabulary, cum_weights=self._weights, k=count)

    def word(self) -> str:
        return self.words(1)[0]

    def name(self) -> str:
        return " ".join(self.choices(self.vocabulary, k=2)).title()

    def sentence(self) -> str:
        return " ".join(self.words(self.randint(4, 18))).capitalize() + "."

    def paragraph(self) -> str:
        return " ".join(self.sentence() for _ in range(self.randint(1, 7))) + "\n\n"

    def date(self) -> str:
        year, month = self.randint(2015, 2024), self.randint(1, 12)
        return f"{year}-{month:02}-{self.randint(1, 28):02}"

    def log_line(self) -> str:
        status = self.choices([200, 304, 404, 500], [80, 12, 7, 1])[0]
        return (
            f"10.0.{self.randrange(4)}.{self.randrange(256)} [{self.date()}] "
            f'"GET /{"/".join(self.words(3))}.html HTTP/1.1" '
            f"{status} {int(self.lognormvariate(8, 1))}\n"
        )

    def binary_table(self, rows: int) -> bytes:
        """Fixed-width records, as in a database page or a sensor's dump."""
        start = self.randrange(1 << 24)
        return b"".join(
            struct.pack("<IHf", start + row, self.randrange(40), self.gauss(20, 3))
            for row in range(rows)
        )

    def archive_member(self) -> bytes:
        """About 20 kB of prose, log or binary data, as in a tar file."""
        kind = self.random()
        if kind < 0.5:
            return "".join(self.paragraph() for _ in range(80)).encode()
        if kind < 0.85:
            return "".join(self.log_line() for _ in range(250)).encode()
        return self.binary_table(2000)


def write_lines(file: Path, lines: Iterable[str]) -> None:
    # Streamed, because a child's peak memory counts its parent's as a floor.
    with file.open("w") as stream:
        stream.writelines(f"{line}\n" for line in lines)


def write_bytes(file: Path, size: int, piece: Callable[[], bytes]) -> None:
    """Writes pieces until the file has at least `size` bytes."""
    with file.open("wb") as stream:
        while stream.tell() < size:
            stream.write(piece())
