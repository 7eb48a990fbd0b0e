# Gymnasium is optional, and these let the types check without it.
# mypy: no-warn-unused-ignores, allow-subclassing-any
"""A Gymnasium environment in which each action runs one pass."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import gymnasium  # type: ignore[import]
import numpy as np  # type: ignore[import]
from numpy.typing import NDArray  # type: ignore[import]

from . import costs
from .sessions import Server, StrPath

Observation: TypeAlias = NDArray[np.int64]

_MODULE_PASSES = ["cgscc(inline)", "function-attrs", "globaldce", "globalopt", "ipsccp"]
_NAMED_COSTS: dict[str, costs.Cost] = {
    "instructions": costs.instructions,
    "size": costs.size,
    "cycles": costs.Cycles(),
    "time": costs.RunTime(),
}


class PassOrderEnv(gymnasium.Env[Observation, np.int64]):
    """Optimises `file`, which is unoptimised bitcode, pass by pass.

    The observation is the tree's `/features`. The reward is the fall in `cost`
    over its first value; `cost` is a name or a function of the server. An
    episode is cut off after `max_steps`.
    """

    def __init__(
        self,
        file: StrPath,
        cost: str | costs.Cost = "instructions",
        passes: Sequence[str] | None = None,
        max_steps: int = 50,
    ) -> None:
        if isinstance(cost, str) and cost not in _NAMED_COSTS:
            raise ValueError(f"unknown cost {cost!r}; there are {list(_NAMED_COSTS)}")
        self._measure = _NAMED_COSTS[cost] if isinstance(cost, str) else cost
        self._max_steps = max_steps
        self.server = Server(file)
        self._start = self.server.snapshot()
        orderable = self.server.get("/pipeline/orderable")
        self.passes = list(
            passes or [*(f"function({name})" for name in orderable), *_MODULE_PASSES]
        )
        self.feature_names = self.server.children("/features")
        self.action_space = gymnasium.spaces.Discrete(len(self.passes))
        self.observation_space = gymnasium.spaces.Box(
            0, 2**32, (len(self.feature_names),), np.int64
        )
        self._first_cost = self._cost = self._measure(self.server)
        self._steps = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.server.restore(self._start)
        self._cost, self._steps = self._first_cost, 0
        return self._observe(self.server.get("/features")), {"cost": self._cost}

    def step(
        self, action: np.int64
    ) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < len(self.passes):
            raise ValueError(f"there is no action {action}")
        features = self.server.step(self.passes[action], observe="/features")
        before = self._cost
        if self._measure is costs.instructions:  # That spares a round trip.
            self._cost = float(features["instructions"])
        else:
            self._cost = self._measure(self.server)
        self._steps += 1
        reward = (before - self._cost) / (self._first_cost or 1)
        cut_off = self._steps >= self._max_steps
        return self._observe(features), reward, False, cut_off, {"cost": self._cost}

    def close(self) -> None:
        self.server.close()

    @staticmethod
    def _observe(features: dict[str, int]) -> Observation:
        return np.fromiter(features.values(), np.int64, len(features))


gymnasium.register("rbc/PassOrder-v0", f"{__name__}:PassOrderEnv")
