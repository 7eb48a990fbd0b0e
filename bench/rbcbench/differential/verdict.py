"""What a trial finds."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..measure import Command, Result, quote
from .configurations import Configuration

NO_COMPILE = "does not compile"
NO_LINK = "does not link"
DIFFERS = "behaves differently"
OBJECT_DIFFERS = "differs from stock's object"


class Unusable(Exception):
    """The input proves nothing: it runs for too long, or stock fails on it too."""


@dataclass(frozen=True)
class Failure:
    symptom: str
    configuration: Configuration
    details: str

    @staticmethod
    def from_findings(findings: Iterable[object], tried: Configuration) -> "Failure":
        return Failure(OBJECT_DIFFERS, tried, "".join(f"{f}\n" for f in findings))


def describe(command: Command, result: Result) -> str:
    status = "out of time" if result.timed_out else f"status {result.status}"
    return f"$ {quote(command)}\n{result.stdout}{result.stderr[:3000]}[{status}]\n"
