# Gymnasium is optional, and these let the types check without it.
# mypy: no-warn-unused-ignores, allow-subclassing-any
"""What all environments share: programs, costs, baselines and forks."""

import copy
import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar

import gymnasium  # type: ignore[import]

from .. import costs
from ..connection import Error
from ..programs import Programs
from ..sessions import Server, StrPath

Files = StrPath | Iterable[StrPath]
Info = dict[str, Any]
Step = tuple[Any, float, bool, bool, Info]
_Self = TypeVar("_Self", bound="CompilerEnv")

_COSTS: dict[str, costs.Cost] = {
    "instructions": costs.instructions,
    "size": costs.size,
    "cycles": costs.Cycles(),
    "time": costs.RunTime(),
}
_BASELINES = {level: f"default<{level}>" for level in ("O1", "O2", "O3", "Os", "Oz")}


def check_name(what: str, name: str, known: Iterable[str]) -> None:
    if name not in known:
        raise ValueError(f"unknown {what} {name!r}; there are {list(known)}")


class CompilerEnv(gymnasium.Env[Any, Any], ABC):
    """An episode optimises one of the programs in `file`, in a server of its own.

    `cost` is a name or a function of the server. `baseline` is a level such as
    "O3", against whose cost the rewards are measured.
    """

    _start: int  # the snapshot of the unoptimised program

    def __init__(
        self, file: Files, cost: str | costs.Cost, baseline: str | None
    ) -> None:
        if isinstance(cost, str):
            check_name("cost", cost, _COSTS)
        if baseline is not None:
            check_name("baseline", baseline, _BASELINES)
        self._measure = _COSTS[cost] if isinstance(cost, str) else cost
        self._baseline = _BASELINES[baseline] if baseline else None
        self.nondeterministic = getattr(self._measure, "nondeterministic", False)
        self.programs = Programs(file)
        self._known_costs: dict[tuple[int, str], float] = {}
        self._actions: list[int] = []
        self._program, self._spec = 0, None
        self._start_server()

    @property
    def spec(self) -> Any:
        return self._spec

    @spec.setter
    def spec(self, spec: Any) -> None:
        # gymnasium.make sets it from the registry, which cannot know the cost.
        self._spec = spec and dataclasses.replace(
            spec, nondeterministic=self.nondeterministic
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, Info]:
        """Takes `options["program"]`, or else a program at random."""
        super().reset(seed=seed)
        for name in options or {}:
            check_name("option", name, ["program"])
        program = self.programs.find(
            options["program"]
            if options
            else self.np_random.integers(len(self.programs.files))
        )
        self._abandon()
        if program != self._program:
            self.server.open(self.programs.module(program))
            self.server.drop(self._start)
            self._program, self._start = program, self.server.snapshot()
        self._actions = []
        observation, info = self._begin()
        return observation, {**info, "program": str(self.programs.files[program])}

    def step(self, action: SupportsIndex) -> Step:
        number = action.__index__()
        if not 0 <= number < self._action_count:
            raise ValueError(f"there is no action {action}")
        result = self._step(number)
        self._actions.append(number)
        return result

    def fork(self: _Self) -> _Self:
        """An independent environment at the same point of the same episode."""
        twin = copy.copy(self)
        twin.np_random = copy.deepcopy(self.np_random)
        twin.action_space = copy.deepcopy(self.action_space)
        twin._actions = list(self._actions)
        twin._start_server()
        twin._replay()
        return twin

    def close(self) -> None:
        self.server.close()

    def _start_server(self) -> None:
        self.server = Server(self.programs.module(self._program))
        self._start = self.server.snapshot()

    def _cost_after(self, passes: str) -> float:
        """Of the episode's program, measured once. It may change the module."""
        key = self._program, passes
        if key not in self._known_costs:
            self.server.restore(self._start)
            if passes and self.server.run(passes):
                raise Error("the server must not pause while a cost is measured")
            self._known_costs[key] = self._measure(self.server)
        return self._known_costs[key]

    def _set_actions(self, count: int) -> None:
        self._action_count = count
        self.action_space = gymnasium.spaces.Discrete(count)

    def _abandon(self) -> None:
        """Leaves the server ready for another episode."""

    @abstractmethod
    def _begin(self) -> tuple[Any, Info]:
        """Starts an episode."""

    @abstractmethod
    def _step(self, action: int) -> Step:
        """Takes an action that exists."""

    @abstractmethod
    def _replay(self) -> None:
        """Brings a new server to where the episode's actions lead."""
