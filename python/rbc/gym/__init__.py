# Gymnasium is optional, and these let the types check without it.
# mypy: no-warn-unused-ignores, allow-subclassing-any
"""Gymnasium environments for the order of passes, inlining and unrolling."""

import gymnasium  # type: ignore[import]

from .base import CompilerEnv
from .decisions import InliningEnv, UnrollingEnv
from .pass_order import PassOrderEnv

__all__ = ["CompilerEnv", "InliningEnv", "PassOrderEnv", "UnrollingEnv"]

for _name in "PassOrder", "Inlining", "Unrolling":
    gymnasium.register(f"rbc/{_name}-v0", f"{__name__}:{_name}Env")
