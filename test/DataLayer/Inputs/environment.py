"""Usage: environment.py BITCODE FOLDER"""

import sys
import unittest
import warnings
from pathlib import Path

import gymnasium
from gymnasium.utils.env_checker import check_env

import rbc.gym  # noqa: F401

FOLDER, BITCODE = Path(sys.argv.pop()), sys.argv.pop()


def finish(env, choose):
    """Plays an episode to its end, and returns the last step."""
    observation, _ = env.reset()
    while True:
        observation, reward, ended, _, info = env.step(choose(observation))
        if ended:
            return reward, info


class Environments(unittest.TestCase):
    def setUp(self):
        warnings.simplefilter("error")

    def make(self, name, **options):
        env = gymnasium.make(f"rbc/{name}-v0", **{"file": BITCODE, **options})
        self.addCleanup(env.close)
        return env.unwrapped

    def test_gymnasium_accepts_them(self):
        for cost in "instructions", "size", "cycles":
            check_env(self.make("PassOrder", cost=cost))
        check_env(self.make("PassOrder", observation="graph"))
        check_env(self.make("Inlining", cost="instructions"))
        check_env(self.make("Unrolling", cost="instructions"))

    def test_an_episode(self):
        env = self.make("PassOrder", passes=["sroa", "gvn"], max_steps=2)
        first, info = env.reset()
        seen, reward, ended, cut_off, after = env.step(0)
        self.assertEqual(reward, (info["cost"] - after["cost"]) / info["cost"])
        alloca = env.feature_names.index("alloca")
        self.assertGreater(first[alloca], 0)
        self.assertEqual((seen[alloca], ended, cut_off), (0, False, False))
        self.assertTrue(env.step(1)[3])
        self.assertEqual(list(env.reset()[0]), list(first))

    def test_matching_the_baseline_earns_one(self):
        env = self.make("PassOrder", passes=["default<Oz>"], baseline="Oz")
        goal = env.reset()[1]["baseline_cost"]
        _, reward, _, _, info = env.step(0)
        self.assertEqual((reward, info["cost"]), (1, goal))

    def test_a_set_of_programs(self):
        FOLDER.mkdir(exist_ok=True)
        (FOLDER / "one.c").write_text("int one(void) { return 1; }")
        (FOLDER / "two.ll").write_text("define void @two() { ret void }")
        env = self.make("PassOrder", file=[FOLDER, BITCODE])
        for program, function in ("two", "two"), (0, "one"), (BITCODE, "main"):
            env.reset(options={"program": program})
            self.assertIn(function, env.server.children("/functions"))
        chosen = [env.reset(seed=seed % 10)[1]["program"] for seed in range(20)]
        self.assertEqual(chosen[:10], chosen[10:])
        self.assertGreater(len(set(chosen)), 1)
        with self.assertRaisesRegex(ValueError, "unknown option 'benchmark'"):
            env.reset(options={"benchmark": "one"})
        with self.assertRaisesRegex(ValueError, "'three' names 0 programs"):
            env.reset(options={"program": "three"})

    def test_a_fork_goes_its_own_way(self):
        for name in "PassOrder", "Unrolling":
            env = self.make(name, cost="instructions")
            env.reset()
            env.step(env.passes.index("function(sroa)") if name == "PassOrder" else 3)
            text = env.server.get("/ir")
            with env.fork() as twin:
                self.assertEqual(twin.server.get("/ir"), text)
                self.assertEqual(list(twin.step(2)[0]), list(env.step(2)[0]))
                twin.reset()
                self.assertNotEqual(twin.server.get("/ir"), env.server.get("/ir"))

    def test_the_graph(self):
        env = self.make("PassOrder", observation="graph")
        graph, _ = env.reset()
        kinds = [env.feature_names[kind] for kind in graph.nodes]
        self.assertEqual(kinds.count("load"), env.server.get("/features/load"))
        calls = graph.edge_links[graph.edges == 2]
        ends = {(kinds[source], kinds[target]) for source, target in calls}
        self.assertEqual(ends, {("call", "function")})

    def test_inlining(self):
        env = self.make("Inlining", cost="instructions")
        self.assertEqual(finish(env, lambda seen: int(seen[0]))[0], 0)
        self.assertNotEqual(finish(env, lambda seen: 0)[0], 0)

    def test_unrolling(self):
        env = self.make("Unrolling", cost="instructions", factors=[0, 1, 16])
        rewards = [finish(env, lambda seen: action)[0] for action in range(3)]
        self.assertEqual(rewards[0], 0)
        self.assertGreater(rewards[1], rewards[2])

    def test_time_is_nondeterministic(self):
        for cost in "time", "size":
            with gymnasium.make("rbc/PassOrder-v0", file=BITCODE, cost=cost) as env:
                self.assertEqual(env.spec.nondeterministic, cost == "time")


unittest.main()
