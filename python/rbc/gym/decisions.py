# Gymnasium is optional, and these let the types check without it.
# mypy: no-warn-unused-ignores, allow-subclassing-any
"""Environments in which each action makes one decision of a running pipeline."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import gymnasium  # type: ignore[import]
import numpy as np  # type: ignore[import]

from .. import costs
from ..client import Answer, Pause, Point
from ..connection import Refused
from .base import CompilerEnv, Files, Info, Step

_LARGEST = 1e30


class DecisionEnv(CompilerEnv):
    """An episode runs `passes` once, and ends with them.

    Only the last step has a reward: the share by which the cost is below that of
    the baseline, or else below that of the compiler's own answers. An answer that
    is refused leaves the compiler's own, and the reason in `info["refused"]`.
    """

    point: Point
    choice: str
    feature_names: Sequence[str]

    def __init__(
        self,
        file: Files,
        cost: str | costs.Cost,
        passes: str,
        baseline: str | None,
        answers: Sequence[Answer],
    ) -> None:
        super().__init__(file, cost, baseline)
        self.passes, self.answers = passes, list(answers)
        self._set_actions(len(self.answers))
        shape = (len(self.feature_names),)
        self.observation_space = gymnasium.spaces.Box(
            -_LARGEST, _LARGEST, shape, np.float64
        )
        self._pause: Pause | None = None

    @abstractmethod
    def _describe(self, pause: Pause) -> list[float]:
        """The values of `feature_names`."""

    def _abandon(self) -> None:
        self.server.pause_at()
        if self._pause:
            self._pause = self.server.resume()

    def _run(self) -> None:
        self.server.restore(self._start)
        self.server.pause_at(self.point)
        self._pause = self.server.run(self.passes)

    def _answer(self, action: int) -> Info:
        info = {}
        if self._pause:
            try:
                self._pause[self.choice] = self.answers[action]
            except Refused as why:
                info["refused"] = str(why)
            self._pause = self.server.resume()
        return info

    def _observe(self) -> tuple[Any, Info]:
        pause = self._pause
        if not pause:
            return np.zeros(len(self.feature_names)), {}
        values = np.array(self._describe(pause), np.float64)
        info = {"function": pause.function, "subject": pause.subject}
        return values.clip(-_LARGEST, _LARGEST), info

    def _begin(self) -> tuple[Any, Info]:
        self._goal = self._cost_after(self._baseline or self.passes)
        self._run()
        observation, info = self._observe()
        return observation, {**info, "baseline_cost": self._goal}

    def _step(self, action: int) -> Step:
        info = self._answer(action)
        observation, about = self._observe()
        if self._pause:
            return observation, 0.0, False, False, {**info, **about}
        cost = info["cost"] = self._measure(self.server)
        return observation, (self._goal - cost) / (self._goal or 1), True, False, info

    def _replay(self) -> None:
        self._run()
        for action in self._actions:
            self._answer(action)


class InliningEnv(DecisionEnv):
    """At each call that the inliner judges, 1 inlines it and 0 does not."""

    point, choice = "call", "inline"
    feature_names = (
        "compiler_inlines",
        "caller_instructions",
        "callee_instructions",
        "callee_blocks",
        "callee_calls",
        "callee_callers",
        "constant_arguments",
        "call_frequency",
    )

    def __init__(
        self,
        file: Files,
        cost: str | costs.Cost = "size",
        passes: str = "default<O2>",
        baseline: str | None = None,
    ) -> None:
        super().__init__(file, cost, passes, baseline, [False, True])

    def _describe(self, pause: Pause) -> list[float]:
        callee = f"{pause.where}/callee"
        caller_size, size, blocks, calls, callers, operands, frequency = (
            self.server.get_many(
                [f"/functions/{pause.function}/instruction_count"]
                + [f"{callee}/instruction_count", f"{callee}/block_count"]
                + [f"{callee}/calls", f"{callee}/callers"]
                + [f"{pause.where}/operands", f"{pause.where}/block/frequency"]
            )
        )
        # An operand that is no link is text, and an argument's ends with its name.
        constants = sum(
            isinstance(text, str) and not text.split()[-1].startswith("%")
            for text in operands
        )
        sizes = [caller_size, size, blocks, len(calls), len(callers)]
        return [float(pause["inline"]), *sizes, constants, frequency]


class UnrollingEnv(DecisionEnv):
    """At each loop, the action picks one of `factors`; 0 leaves it to LLVM."""

    point, choice = "loop", "unroll_factor"
    feature_names = (
        "depth",
        "is_innermost",
        "instruction_count",
        "frequency",
        "trip_count",  # 0 if unknown
        "is_parallel",
    )

    def __init__(
        self,
        file: Files,
        cost: str | costs.Cost = "cycles",
        passes: str = "default<O2>",
        baseline: str | None = None,
        factors: Sequence[int] = (0, 1, 2, 4, 8, 16),
    ) -> None:
        super().__init__(file, cost, passes, baseline, factors)

    def _describe(self, pause: Pause) -> list[float]:
        paths = (f"{pause.where}/{name}" for name in self.feature_names)
        return [float(value or 0) for value in self.server.get_many(paths)]
