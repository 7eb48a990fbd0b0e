"""Usage: rewards.py BITCODE"""

import sys
import tempfile
from pathlib import Path
from unittest import TestCase

import rbc
from rbc import costs
from rbc.programs import Programs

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
    slow = costs.Cycles(overrides={"caches.data.size": 1024})
    assert slow(server) > costs.Cycles()(server)

with tempfile.TemporaryDirectory() as folder:
    source, text = Path(folder, "reader.c"), Path(folder, "input")
    source.write_text("int getchar(void); int main() { while (getchar() > 0); }")
    text.write_text("x" * 100)
    programs = Programs(source)
    with rbc.Server(programs.module(0)) as server:
        assert costs.Cycles(stdin=text)(server) > costs.Cycles()(server)
