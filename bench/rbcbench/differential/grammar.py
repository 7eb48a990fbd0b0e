"""Expands the rules in grammar/ into C or C++.

A file NAME.rules lists the alternatives for `@NAME`, with blank lines between them:

    # A comment.
    static int $f(int x) { return @zero; }
    => $f(x)

`=>` gives the text that replaces `@NAME`, and the lines above it are declared at
file scope. Indented lines continue the one before. `=c>` and `=c++>` limit a rule
to one language, and `=3>` triples its weight. `$f` is a name that is new for each
use of the rule. In `@NAME{TEXT}`, the rule gets TEXT as `@it`. Every function has
an `int x`, whose value the compiler cannot know.

A file's first rule is used once the nesting is deep enough, so it must not recurse.
"""

import functools
import itertools
import random
import re
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).with_name("grammar")
ARROW = re.compile(r"^=(c|c\+\+)?([\d.]+)?> ", re.MULTILINE)


@dataclass(frozen=True)
class Rule:
    declarations: tuple[str, ...]
    text: str
    weight: float


@functools.cache
def rules(name: str, language: str) -> list[Rule]:
    file = FOLDER / f"{name}.rules"
    found = []
    for paragraph in re.sub(r"(?m)^# .*\n", "", file.read_text()).strip().split("\n\n"):
        above, only_for, weight, text = ARROW.split(paragraph)
        declarations = re.findall(r"(?m)^\S.*(?:\n .*)*", above)
        if only_for in (None, language):
            found.append(Rule(tuple(declarations), text, float(weight or 1)))
    return found


def _split_argument(text: str) -> tuple[str, str]:
    """What the braces at the start of the text hold, and the rest."""
    if not text.startswith("{"):
        return "", text
    depths = itertools.accumulate((c == "{") - (c == "}") for c in text)
    end = next(index for index, depth in enumerate(depths) if depth == 0)
    return text[1:end], text[end:].removeprefix("}")


class Expander:
    """Expands text, and collects the declarations that it needs."""

    def __init__(self, draw: random.Random, language: str, suffix: str) -> None:
        self.draw, self.language, self.suffix = draw, language, suffix
        self.declarations: list[str] = []
        self.uses = itertools.count()

    def expand(self, text: str, depth: int, argument: str = "") -> str:
        done = ""
        while found := re.fullmatch(r"(.*?)@(\w+)(.*)", text, re.DOTALL):
            before, name, after = found.groups()
            inner, text = _split_argument(after)
            inner = self.expand(inner, depth, argument)
            done += before
            done += argument if name == "it" else self._apply(name, depth, inner)
        return done + text

    def _apply(self, name: str, depth: int, argument: str) -> str:
        choices = rules(name, self.language)[: None if depth > 0 else 1]
        rule = self.draw.choices(choices, [rule.weight for rule in choices])[0]
        unique = rf"\g<1>{self.suffix}_{next(self.uses)}"

        def expand(text: str) -> str:
            return self.expand(re.sub(r"\$(\w+)", unique, text), depth - 1, argument)

        for declaration in rule.declarations:
            self.declarations.append(expand(declaration))
        return expand(rule.text)
