"""Usage: rewards.py BITCODE"""

import sys

import rbc
from rbc import costs

with rbc.Server(sys.argv[1]) as server:
    exact = [costs.instructions, costs.size, costs.Cycles()]
    before, text = [cost(server) for cost in exact], server.get("/ir")
    assert [cost(server) for cost in exact] == before
    assert 0 < costs.RunTime(runs=1)(server) < 10
    assert server.get("/ir") == text
    server.run("sroa,instcombine,simplifycfg")
    assert all(cost(server) < old for cost, old in zip(exact, before))
    assert costs.Cycles(machine="impact-1")(server) > costs.Cycles()(server)
