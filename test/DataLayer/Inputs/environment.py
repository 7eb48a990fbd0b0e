"""Usage: environment.py BITCODE"""

import sys
import warnings

import gymnasium
from gymnasium.utils.env_checker import check_env

import rbc.gym

warnings.simplefilter("error")
for cost in "instructions", "size", "cycles":
    with gymnasium.make("rbc/PassOrder-v0", file=sys.argv[1], cost=cost) as env:
        check_env(env.unwrapped)

with rbc.gym.PassOrderEnv(sys.argv[1], passes=["sroa", "gvn"], max_steps=2) as env:
    first, info = env.reset()
    seen, reward, ended, cut_off, after = env.step(0)
    assert reward == (info["cost"] - after["cost"]) / info["cost"] > 0.3
    alloca = env.feature_names.index("alloca")
    assert first[alloca] > seen[alloca] == 0
    assert not ended and not cut_off and env.step(1)[3]
    assert (env.reset()[0] == first).all()
