"""An environment in which each action runs one pass."""

from collections.abc import Sequence
from typing import Any

from .. import costs
from .base import CompilerEnv, Files, Info, Step, check_name
from .observations import OBSERVATIONS

_MODULE_PASSES = ["cgscc(inline)", "function-attrs", "globaldce", "globalopt", "ipsccp"]


class PassOrderEnv(CompilerEnv):
    """Optimises a program pass by pass, for at most `max_steps`.

    The reward is the fall in cost, over the first cost or over the fall that the
    baseline achieves. `observation` is "features" or "graph".
    """

    def __init__(
        self,
        file: Files,
        cost: str | costs.Cost = "instructions",
        passes: Sequence[str] | None = None,
        max_steps: int = 50,
        baseline: str | None = None,
        observation: str = "features",
    ) -> None:
        check_name("observation", observation, OBSERVATIONS)
        super().__init__(file, cost, baseline)
        self._max_steps = max_steps
        orderable = self.server.get("/pipeline/orderable")
        self.passes = list(
            passes or [*(f"function({name})" for name in orderable), *_MODULE_PASSES]
        )
        self._set_actions(len(self.passes))
        self._view = OBSERVATIONS[observation](self.server)
        self.feature_names = self._view.names
        self.observation_space = self._view.space
        self._begin()

    def _begin(self) -> tuple[Any, Info]:
        self._cost = self._cost_after("")
        self._scale, info = self._cost or 1, {"cost": self._cost}
        if self._baseline:
            goal = info["baseline_cost"] = self._cost_after(self._baseline)
            if goal < self._cost:
                self._scale = self._cost - goal
        self.server.restore(self._start)
        return self._view.convert(self.server.get(self._view.path)), info

    def _step(self, action: int) -> Step:
        seen = self.server.step(self.passes[action], observe=self._view.path)
        before = self._cost
        if self._measure is costs.instructions and "instructions" in seen:
            self._cost = float(seen["instructions"])  # That spares a round trip.
        else:
            self._cost = self._measure(self.server)
        reward = (before - self._cost) / self._scale
        cut_off = len(self._actions) + 1 >= self._max_steps
        return self._view.convert(seen), reward, False, cut_off, {"cost": self._cost}

    def _replay(self) -> None:
        self.server.restore(self._start)
        for action in self._actions:
            self.server.run(self.passes[action])
