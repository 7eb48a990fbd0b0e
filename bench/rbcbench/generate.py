"""Makes seeded data that is shaped like real data: prose, logs, sound and more."""

import itertools
import math
import random
import struct
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .program import Workload

SEEDS: dict[Workload, int] = {"train": 1, "test": 2, "stranger": 3, "short": 4}
SHORT_DIVISOR = 20
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"


class Source(random.Random):
    """Random numbers, and words whose frequencies follow Zipf's law."""

    def __init__(self, workload: Workload) -> None:
        super().__init__(SEEDS[workload])
        self.divisor = SHORT_DIVISOR if workload == "short" else 1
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

    def scaled(self, amount: int) -> int:
        """An amount of work, which is cut down for the short input."""
        return math.ceil(amount / self.divisor)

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

    def sound(self, samples: int, rate: int) -> bytes:
        """Fading notes with overtones and some noise, as 16-bit little-endian PCM."""
        notes = bytearray()
        while len(notes) < 2 * samples:
            step = 2 * math.pi * self.uniform(90, 700) / rate
            length, loudness = self.randrange(rate // 10, rate // 3), self.random()
            for n in range(length):
                tone = math.sin(n * step + 2 * math.sin(2 * n * step)) * loudness
                value = int(20000 * tone * (1 - n / length)) + self.getrandbits(8)
                notes += struct.pack("<h", value)
        return bytes(notes[: 2 * samples])

    def protein_family(self, members: int, length: int) -> Iterator[str]:
        """Lines of a FASTA file, in which each sequence is a mutant of an earlier."""
        family = ["".join(self.choices(AMINO_ACIDS, k=length))]
        while len(family) < members:
            sizes = self.choices([1, 0, 3], [96, 3, 1], k=2 * length)
            family.append(
                "".join(
                    self.mutate(letter * size, AMINO_ACIDS, 0.12)
                    for letter, size in zip(self.choice(family), sizes)
                )
            )
        return (f">seq{index}\n{sequence}" for index, sequence in enumerate(family))

    def mutate(self, sequence: str, alphabet: str, rate: float) -> str:
        return "".join(
            self.choice(alphabet) if self.random() < rate else letter
            for letter in sequence
        )

    def random_3sat(self, variables: int, ratio: float = 4.4) -> Iterator[str]:
        """Lines of a DIMACS file. Such formulas are hardest near a ratio of 4.3."""
        clauses = int(variables * ratio)
        yield f"p cnf {variables} {clauses}"
        for _ in range(clauses):
            chosen = self.sample(range(1, variables + 1), 3)
            yield " ".join(str(self.choice([v, -v])) for v in chosen) + " 0"


def write_lines(file: Path, lines: Iterable[str]) -> None:
    # Streamed, because Linux reports a child's peak memory as at least its parent's.
    with file.open("w") as stream:
        stream.writelines(f"{line}\n" for line in lines)


def write_bytes(file: Path, size: int, piece: Callable[[], bytes]) -> None:
    """Writes pieces until the file has at least `size` bytes."""
    with file.open("wb") as stream:
        while stream.tell() < size:
            stream.write(piece())
