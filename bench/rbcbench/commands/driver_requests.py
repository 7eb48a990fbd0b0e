"""Sends a server generated requests, valid and not.

It must answer each, and no pass may crash. The module must stay valid IR, and
still print what the program does.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from .. import measure, package
from ..toolchain import ROOT, built, llvm

POINTS = "start source-loop call region order pass hoist loop finish".split()
FACTORS = ["unroll_factor", "vector_factor", "interleave_factor"]
PIPELINES = [
    *("cgscc(inline)", "inliner-wrapper", "globaldce", "ipsccp", "argpromotion"),
    *("fplicm", "rbc", "rbc<budget=100%>", "rbc<level=6>", "default<O1>"),
    *("", "(", "sroa,licm", "rbc<level=9>", "fplicm<x>", "rbc<plan=none.json>"),
]
JUNK: list[object] = [
    *(None, True, False, -1, 0, 1, 2, 3, 4, 8, 65, 2**63, -(2**63), 0.5, 1e300),
    *("", "/", "//", "%", "%zz", "#", "#99999999999999999999", "\0", "é", "x" * 999),
    *([], {}, [[]], ["pass"], {"path": "/"}),
]
# How often each method is asked for.
METHODS = {
    **{"get": 500, "list": 200, "describe": 200, "walk": 40, "export": 60},
    **{"set": 500, "resume": 500, "run": 80, "pause_at": 20, "snapshot": 6},
    **{"restore": 12, "drop": 4, "open": 6, "expand": 6, "write": 1, "fly": 20},
}
REQUESTS_PER_CHECK = 2000
MOST_INSTRUCTIONS = 5000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--count", type=measure.positive, default=100000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--source",
        type=Path,
        default=ROOT / "test/DataLayer/Inputs/program.c",
        help="a C program that takes no input",
    )


class Fuzzer:
    def __init__(self, server: "subprocess.Popen[bytes]", code: Path, seed: int):
        assert server.stdin and server.stdout
        self.requests, self.replies, self.code = server.stdin, server.stdout, code
        self.rng = random.Random(seed)
        self.outcomes: Counter[str] = Counter()
        self.passes: list[str] = self.call("get", path="/pipeline/orderable")
        self.paths: list[str] = []
        self.loops: list[str] = []
        self.ids = self.snapshots = 1
        self.pause: dict[str, Any] = {}
        self.survey()

    def exchange(self, line: bytes) -> Any:
        """The reply to `line`, if it has one: a marker shows where replies end."""
        self.requests.write(line + b'\n{"id": "marker"}\n')
        self.requests.flush()
        replies = []
        while b'"marker"' not in (text := self.replies.readline())[:40]:
            if not text:
                raise measure.BenchError(f"the server died of {line[:300]!r}")
            replies.append(json.loads(text))
        reply = replies[0] if replies else {}
        error = str(reply.get("error") if isinstance(reply, dict) else reply)
        if len(replies) > 1 or "invalid IR" in error or "crashed" in error:
            raise measure.BenchError(f"{line[:300]!r} gave {replies}")
        return reply

    def call(self, method: str, **params: object) -> Any:
        message = {"jsonrpc": "2.0", "id": 0, "method": method, "params": params}
        reply = self.exchange(json.dumps(message).encode())
        if "result" not in reply:
            raise measure.BenchError(f"{message} gave {reply}")
        return reply["result"]

    def survey(self) -> None:
        """Finds the paths that there are now. Most of them soon go stale."""
        found = [node["path"] for node in self.call("walk", path="/")]
        rare = [path for path in found if "/instructions/" not in path]
        self.paths = found + rare * 3
        self.loops = [p for p in rare if p.rpartition("/")[0].endswith("/loops")]

    def path(self) -> str:
        path, roll = self.rng.choice(self.paths), self.rng.random()
        if roll < 0.25:
            tail = self.rng.choice([0, 0, 1, 2])
            steps = path.split("/")[-tail:] if tail else []
            return "/".join([str(self.rng.randint(0, self.ids + 1)), *steps])
        if roll < 0.35:
            return f"{path}/{self.rng.choice([*self.paths[:50], *JUNK])}"
        return "/pause" if roll < 0.4 else path

    def assignment(self) -> dict[str, object]:
        rng, choices = self.rng, self.pause.get("choices")
        if choices and rng.random() < 0.8:
            name, old = rng.choice(list(choices.items()))
            path = f"/pause/choices/{name}"
        elif self.loops and rng.random() < 0.6:
            path, old = f"{rng.choice(self.loops)}/{rng.choice(FACTORS)}", 0
        else:
            path, old = self.path(), 0
        if isinstance(old, str):
            return {"path": path, "value": ",".join(rng.choices(self.passes, k=6))}
        value = not old if isinstance(old, bool) else rng.choice([0, 1, 2, 3, 4, 6, 8])
        return {"path": path, "value": value}

    def params(self, method: str) -> dict[str, object]:
        rng = self.rng
        if method == "set":
            return self.assignment()
        if method in ("get", "list", "describe"):
            return {"path": self.path()}
        if method == "walk":
            return {"path": self.path(), "follow_links": rng.random() < 0.02}
        if method == "export":
            return {"path": self.path(), "format": rng.choice(["json", "xml"])}
        if method in ("run", "expand"):
            some = f"function({','.join(rng.choices(self.passes, k=3))})"
            return {"passes": some if rng.random() < 0.6 else rng.choice(PIPELINES)}
        if method == "pause_at":
            return {"points": rng.sample(POINTS, k=rng.randrange(len(POINTS)))}
        if method in ("restore", "drop"):
            return {"snapshot": rng.randint(max(self.snapshots - 5, 0), self.snapshots)}
        if method in ("open", "write"):
            names = [self.code.name] * 4 if method == "open" else []
            return {"file": rng.choice([*names, "out.o", "out.json", "none/out.ll"])}
        return {}

    def line(self, method: str) -> bytes:
        rng, params = self.rng, self.params(method)
        message: dict[str, object] = {"jsonrpc": "2.0", "id": 1, "method": method}
        message["params"], roll = params, rng.random()
        # A garbled request must not name a file outside the scratch folder.
        if "file" in params or roll > 0.2:
            return json.dumps(message).encode()
        if roll < 0.12:
            part = rng.choice([params, params, message])
            part[rng.choice([*part, "extra"])] = rng.choice(JUNK)
        elif roll < 0.14:
            del message[rng.choice(list(message))]
        elif roll < 0.16:
            return json.dumps([message, rng.choice(JUNK), message]).encode()
        text = bytearray(json.dumps(message).encode())
        if roll >= 0.16:
            start = rng.randrange(len(text))
            end = start + rng.choice([0, 1, 999])
            text[start:end] = rng.randbytes(rng.randrange(3)).replace(b"\n", b"")
        return bytes(text)

    def step(self) -> None:
        [method] = self.rng.choices(list(METHODS), list(METHODS.values()))
        reply = self.exchange(self.line(method))
        if not isinstance(reply, dict) or "result" not in reply:
            failed = isinstance(reply, dict) and reply
            self.outcomes[f"error {reply['error']['code']}" if failed else "other"] += 1
            return
        self.outcomes[method] += 1
        result = reply["result"]
        if method in ("run", "resume"):
            self.pause = result
            if not result["paused"] and self.size() > MOST_INSTRUCTIONS:
                self.call("open", file=self.code.name)
        elif method == "describe":
            self.ids = max(self.ids, result["id"])
        elif method == "snapshot":
            self.snapshots = result

    def size(self) -> int:
        return int(self.call("get", path="/instruction_count"))

    def check(self, wanted: str) -> None:
        now = self.code.with_name("now.bc")
        self.call("write", file=now.name)
        measure.run([llvm("opt"), "-passes=verify", "-disable-output", now])
        if output_of(now) != wanted:
            history = self.call("get", path="/pipeline/history")
            raise measure.BenchError(f"the program's output changed after {history}")
        self.survey()


def output_of(code: Path) -> str:
    program = code.with_suffix(".exe")
    measure.run([llvm("clang"), "-w", "-fuse-ld=lld", code, "-lm", "-o", program])
    return measure.run([program], cpu_limit=10).stdout


def run(args: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as folder:
        code = package.bitcode(args.source, Path(folder))
        wanted = output_of(code)
        command: measure.Command = [built("bin/rbc-opt"), "-serve", code]
        pipe, null = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=null, cwd=folder
        ) as server:
            fuzzer = Fuzzer(server, code, args.seed)
            for number in range(1, args.count + 1):
                fuzzer.step()
                if number % REQUESTS_PER_CHECK == 0 or number == args.count:
                    fuzzer.check(wanted)
        if server.returncode:
            raise measure.BenchError(f"the server ended with {server.returncode}")
    rows = [[name, f"{count:,}"] for name, count in sorted(fuzzer.outcomes.items())]
    measure.print_table(["Outcome", "Requests"], rows)
    print(f"{args.count:,} requests: no crash, no invalid IR and no wrong output.")
    return 0
