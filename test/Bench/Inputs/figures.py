"""Checks the benchmark's arithmetic on made-up measurements."""

import random
import unittest
from collections import Counter

from rbcbench import callgrind, figures, targets
from rbcbench.callgrind import Function
from rbcbench.commands.compile import SCENARIOS
from rbcbench.commands.hot_functions import charge_to_callers, comparable
from rbcbench.figures import OPTIMISER, OVER_O0, SPEED_UP, TEST
from rbcbench.targets import Target


class Summaries(unittest.TestCase):
    ratios = {
        "a": {SPEED_UP: 4, OVER_O0: 1.0, TEST: 0.5, OPTIMISER: -0.1},
        "b": {SPEED_UP: 1, OVER_O0: 1.21, TEST: 2, OPTIMISER: 0.5},
    }

    def test_worst_is_the_least_speed_up_and_the_longest_run(self):
        self.assertEqual(figures.worst(self.ratios, SPEED_UP), 1)
        self.assertEqual(figures.worst(self.ratios, TEST), 2)

    def test_means(self):
        self.assertAlmostEqual(figures.mean(self.ratios, SPEED_UP), 2)
        self.assertAlmostEqual(figures.mean(self.ratios, OPTIMISER), 0.2)

    def test_a_good_mean_does_not_hide_the_worst_case(self):
        self.assertTrue(Target(TEST, 1.01).is_met(self.ratios))
        self.assertFalse(Target(TEST, 1.05, figures.worst).is_met(self.ratios))

    def test_either_alternative_meets_a_target(self):
        for speed_up, over_o0, met in (1.9, 1, True), (3, 1.2, True), (3, 1, False):
            target = Target(SPEED_UP, speed_up, alternative=Target(OVER_O0, over_o0))
            self.assertEqual(target.is_met(self.ratios), met)

    def test_every_scenario_has_targets(self):
        self.assertEqual(SCENARIOS.keys(), targets.TARGETS.keys())


class Inlining(unittest.TestCase):
    def test_a_partly_inlined_function_is_not_compared(self):
        stock = {"same": Function(1, 50), "part": Function(1, 10)}
        rbc = {"same": Function(9, 50), "part": Function(1, 40), "new": Function(1, 5)}
        self.assertEqual(comparable(stock, rbc), {"same"})

    def test_callers_share_a_callee_by_the_work_that_they_cause(self):
        graph = {
            "f": Function(1),
            "g": Function(2),
            "wrapper": Function(40, 2, Counter(f=330, g=110)),
            "leaf": Function(400, 2, Counter(wrapper=400)),
        }
        self.assertEqual(
            charge_to_callers(graph, {"f", "g"}),
            {
                "f": {"f": 1, "wrapper": 30, "leaf": 300},
                "g": {"g": 2, "wrapper": 10, "leaf": 100},
            },
        )

    def test_cycles_lose_no_instructions(self):
        for seed in range(200):
            draw = random.Random(seed)
            names = [f"f{index}" for index in range(8)]
            graph = {name: Function(draw.randrange(10**6, 10**7)) for name in names}
            for index, name in enumerate(names[1:], 1):
                for caller in {names[draw.randrange(index)], draw.choice(names)}:
                    graph[name].callers[caller] = draw.randrange(10**6, 10**7)
            kept = {"f0", draw.choice(names)}
            costs = charge_to_callers(graph, kept)
            self.assertEqual(costs.keys(), kept)
            charged = sum(cost.total() for cost in costs.values())
            self.assertAlmostEqual(charged, callgrind.total(graph), delta=500)


unittest.main()
