"""Compares an object that rbc made with stock's, for what a user could trip over.

The two compilers inline differently. So a function of one object is compared as
its *group*: itself, and the callees that its namesake in the other does not call.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from . import symbols
from .objects import INDIRECT, Function, Object

# A frame is much larger than stock's if it exceeds this multiple, plus the slack.
FRAME_FACTOR, FRAME_SLACK_BYTES = 2, 256
PAGE_BYTES = 4096


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


@dataclass(frozen=True)
class Differences:
    findings: list[Finding]
    # Inline functions that only stock exports. That is no fault, since whoever
    # calls one has its definition.
    unexported: set[str]


def _reach(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    reached = set(starts)
    pending = list(reached)
    while pending:
        new = set(step(pending.pop())) - reached
        reached |= new
        pending += new
    return reached


def _original(name: str) -> str:
    """The name of the function that a copy, such as `f.local`, was made from."""
    return name.partition(".")[0]


def _callees(file: Object, name: str) -> set[str]:
    return file.functions[name].callees if name in file.functions else set()


def _below(file: Object, names: Iterable[str]) -> set[str]:
    """The functions, and all that they may call directly or through others."""
    return _reach(names, lambda caller: _callees(file, caller))


def _by_jumps(file: Object, names: Iterable[str]) -> set[str]:
    """The functions, and all that they may reach without a new frame."""
    functions = file.functions
    return _reach(names, lambda f: functions[f].jumps if f in functions else ())


def _group(file: Object, name: str, other: Object) -> set[str]:
    shared = _callees(other, name)
    return _reach(
        [name], lambda caller: file.functions.keys() & _callees(file, caller) - shared
    )


def _wide_group(file: Object, name: str, other: Object) -> set[str]:
    """The group, with the callees that the other inlines only at some calls."""
    theirs = other.functions[name].sites if name in other.functions else Counter()
    group, ours, pending = {name}, Counter[str](), [name]
    while pending:
        for callee, count in file.functions[pending.pop()].sites.items():
            ours[callee] += count
            is_new = callee in file.functions and callee not in group
            if is_new and ours[callee] > theirs[callee]:
                group.add(callee)
                pending.append(callee)
    return group


class _Comparison:
    def __init__(
        self, stock: Object, rbc: Object, flags: Sequence[str], folder: Path
    ) -> None:
        self.stock, self.rbc, self.flags, self.folder = stock, rbc, flags, folder
        self.library = symbols.from_libraries(flags)
        # Even a freestanding `memcpy` or `free` does not jump back into the program.
        hosted = [flag for flag in flags if flag != "-ffreestanding"]
        self.leaves = symbols.from_libraries(hosted)
        self.entered_by_jumps = _by_jumps(
            stock, [*stock.definitions, *stock.address_taken]
        )
        self.groups = {
            name: _group(rbc, name, stock)
            for name in stock.functions.keys() & rbc.functions.keys()
        }

    def undefined_symbols(self) -> Iterator[str]:
        if new := self.rbc.undefined - self.stock.undefined - self.library:
            for name in new - symbols.from_profiles(self.flags, self.folder):
                yield f"needs {name}, and stock does not"

    def defined_symbols(self) -> Iterator[str]:
        ours, theirs = self.rbc.definitions, self.stock.definitions
        for name in ours.keys() | theirs.keys():
            both = [ours.get(name), theirs.get(name)]
            if both[0] == both[1] or all(not d or d.is_inline for d in both):
                continue
            rbc, stock = (
                f"{d.binding}, {d.visibility}" if d else "absent" for d in both
            )
            yield f"{name} is {rbc}; with stock it is {stock}"

    def _inline_exports(self, file: Object) -> set[str]:
        if not {"-fPIC", "-fpic"} & set(self.flags):
            return set()
        return {
            name
            for name, symbol in file.definitions.items()
            if symbol.is_inline and symbol.visibility in ("default", "protected")
        }

    def exported_symbols(self) -> Iterator[str]:
        for name in self._inline_exports(self.rbc) - self._inline_exports(self.stock):
            yield f"exports {name}, and stock does not"

    def unexported_symbols(self) -> set[str]:
        return self._inline_exports(self.stock) - self._inline_exports(self.rbc)

    def start_up_functions(self) -> Iterator[str]:
        for name in self.rbc.start_up - self.stock.start_up:
            yield f"{name} runs before main, and with stock it does not"
        for name in self.stock.start_up - self.rbc.start_up:
            yield f"{name} does not run before main, and with stock it does"

    def _code_of(self, name: str) -> list[Function]:
        """All of rbc's functions that may hold code of this one of stock's."""
        group = _wide_group(self.rbc, name, self.stock)
        if any(INDIRECT in _callees(self.rbc, member) for member in group):
            group = group | _below(self.rbc, self.rbc.address_taken)
        return [self.rbc.functions[f] for f in group if f in self.rbc.functions]

    def _lacks_canary(self, name: str, code: list[Function]) -> bool:
        # A buffer needs none while it stays in a function that never returns.
        if any(f.has_canary or not f.returns for f in code):
            return False
        # Nor does a local that further inlining has moved to a register.
        inlined_more = len(_wide_group(self.stock, name, self.rbc)) > 1
        return not inlined_more or any(f.points_into_frame for f in code)

    def hardening(self) -> Iterator[str]:
        for name in self.groups:
            stock = self.stock.functions[name]
            is_target = name in self.rbc.definitions or name in self.rbc.address_taken
            if stock.has_endbr and is_target and not self.rbc.functions[name].has_endbr:
                yield f"{name} has lost its endbr64"
            checked = {c for c in stock.callees if re.fullmatch(r"__\w+_chk", c)}
            if not (stock.has_canary or stock.has_probes or checked):
                continue
            code = self._code_of(name)
            if stock.has_canary and self._lacks_canary(name, code):
                yield f"{name} has lost its canary"
            large = [
                f for f in code if f.has_dynamic_frame or f.frame_bytes > 2 * PAGE_BYTES
            ]
            if stock.has_probes and large and not any(f.has_probes for f in large):
                yield f"{name} has lost its stack probes"
            callees = {callee for f in code for callee in f.callees}
            # The optimiser turns one checked copy into another.
            has_checks = any(callee.endswith("_chk") for callee in callees)
            for callee in checked - callees:
                is_copy = "printf" not in callee
                if callee[2:-4] in callees or (is_copy and not has_checks):
                    yield f"{name} has lost its call of {callee}"

    def _stock_depth(self, name: str) -> int:
        """Stock's deepest stack within a function's group."""
        group = _wide_group(self.stock, name, self.rbc)
        depths: dict[str, int] = {}

        def depth(caller: str) -> int:
            if caller not in depths:
                depths[caller] = 0  # Recursion adds nothing.
                function = self.stock.functions[caller]
                below = max(map(depth, sorted(function.callees & group)), default=0)
                depths[caller] = function.frame_bytes + below
            return depths[caller]

        return depth(name)

    def frames(self) -> Iterator[str]:
        for name, function in self.rbc.functions.items():
            if function.frame_bytes <= FRAME_SLACK_BYTES:
                continue
            # Stock has inlined a function that it lacks.
            hosts = [host for host, group in self.groups.items() if name in group]
            if name in self.stock.functions:
                hosts = [name]
            stock = max(map(self._stock_depth, hosts or self.groups), default=0)
            if function.frame_bytes > FRAME_FACTOR * stock + FRAME_SLACK_BYTES:
                yield f"{name} takes {function.frame_bytes} bytes, and stock {stock}"

    def _may_lead_back(self, callee: str, caller: str) -> bool:
        """Whether a chain of jumps in stock's program may get back to the caller."""
        chain = _by_jumps(self.stock, [callee])
        leaves_file = bool(chain - self.stock.functions.keys() - self.leaves)
        return caller in chain or (leaves_file and caller in self.entered_by_jumps)

    def tail_calls(self) -> Iterator[str]:
        functions = self.rbc.functions
        for name, group in self.groups.items():
            stock = self.stock.functions[name]
            jumped = _reach([name], lambda f: functions[f].jumps if f in group else ())
            jumps = {_original(t) for f in jumped & group for t in functions[f].jumps}
            calls = {_original(t) for f in group for t in functions[f].calls}
            reached = {_original(t) for f in group for t in functions[f].callees}
            for callee in stock.jumps:
                target = _original(callee)
                if target not in reached or not self._may_lead_back(callee, name):
                    continue
                # Where stock has both, the calls cannot be told from the jumps.
                # Nor can they where it may have resolved a pointer.
                only_jumps = callee not in stock.calls and callee != INDIRECT
                if target not in jumps or (only_jumps and target in calls):
                    yield f"{name} calls {callee}, where stock jumps"

    def recursion(self) -> Iterator[str]:
        def grows_stack(file: Object, name: str) -> bool:
            below = _below(file, [name]) & file.functions.keys()
            called = [callee for f in below for callee in file.functions[f].calls]
            return name in _below(file, called)

        for name in self.groups:
            # Without a new loop, stock has most likely unrolled a shallow recursion.
            stock = self.stock.functions[name]
            has_new_loop = stock.jumps_back and not self.rbc.functions[name].jumps_back
            if not (has_new_loop or name in _by_jumps(self.stock, stock.jumps)):
                continue
            if grows_stack(self.rbc, name) and not grows_stack(self.stock, name):
                yield f"{name} is recursive, where stock has a loop"


def compare(
    stock: Object, rbc: Object, flags: Sequence[str], folder: Path
) -> Differences:
    """The differences between two objects, compiled in `folder` with `flags`."""
    comparison = _Comparison(stock, rbc, flags, folder)
    checks = {
        "undefined": comparison.undefined_symbols,
        "defined": comparison.defined_symbols,
        "exported": comparison.exported_symbols,
        "start-up": comparison.start_up_functions,
        "hardening": comparison.hardening,
        "frame": comparison.frames,
        "tail call": comparison.tail_calls,
        "recursion": comparison.recursion,
    }
    return Differences(
        [Finding(kind, text) for kind in checks for text in sorted(checks[kind]())],
        comparison.unexported_symbols(),
    )
