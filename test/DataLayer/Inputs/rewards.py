"""Usage: rewards.py BITCODE"""

import sys
from unittest import TestCase

import rbc
from rbc import costs

with rbc.Server(sys.argv[1]) as server:
    exact = [costs.instructions, costs.size, costs.Cycles()]
    before, text = [cost(server) for cost in exact], server.get("/ir")
    assert [cost(server) for cost in exact] == before
    # So short a run may be charged no time.
    assert costs.RunTime(runs=1)(server) >= 0
    with TestCase().assertRaisesRegex(rbc.Error, "false: exit status 1"):
        costs.RunTime(link=["false"])(server)
    assert server.get("/ir") == text
    server.run("sroa,instcombine,simplifycfg")
    assert all(cost(server) < old for cost, old in zip(exact, before))
    assert costs.Cycles(machine="impact-1")(server) > costs.Cycles()(server)
