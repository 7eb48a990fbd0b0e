"""Usage: protocol.py BITCODE. Talks to the server line by line, as any client may."""

import json
import subprocess
import sys
import unittest

BITCODE = sys.argv.pop()


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def talk(*messages, end=b"\n", flags=(BITCODE,)):
    lines = [m if isinstance(m, bytes) else json.dumps(m).encode() for m in messages]
    done = subprocess.run(
        ["rbc-opt", "-serve", *flags], input=end.join(lines), capture_output=True
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def codes(replies):
    return [reply.get("error", {}).get("code") for reply in replies]


class Protocol(unittest.TestCase):
    def test_the_fixed_methods(self):
        count = request("get", path="/functions/add/instruction_count")
        closed, _, names, before, _, after, refused = talk(
            request("run", passes="sroa"),
            request("open", file=BITCODE),
            request("list", id="names", path="/functions"),
            count,
            request("run", passes="function(sroa,instcombine)"),
            count,
            request("set", path="/functions/add/instruction_count", value=1),
            flags=(),
        )
        self.assertEqual(closed["error"]["message"], "no module is open")
        self.assertEqual((names["jsonrpc"], names["id"]), ("2.0", "names"))
        self.assertIn("main", names["result"])
        self.assertNotIn("printf", names["result"])
        self.assertLess(after["result"], before["result"])
        self.assertIn("read-only", refused["error"]["message"])

    def test_each_fault_has_its_code_and_the_server_goes_on(self):
        faults = [
            (b"{", -32700),
            (b"\xff\xfe", -32700),
            (b"[" * 100000, -32700),
            (b'"' + b"x" * (3 << 20) + b'"', -32600),
            ([], -32600),
            (7, -32600),
            ({"id": 1, "method": "get"}, -32600),
            (request("get", id=[], path="/"), -32600),
            (request("fly"), -32601),
            (request("get"), -32602),
            (request("get", path="/", depth=1), -32602),
            (request("get", path=1.5), -32602),
            ({**request("get"), "params": ["/"]}, -32602),
            ({**request("get"), "params": "/"}, -32600),
            ({**request("resume"), "params": 0}, -32600),
            (request("run", passes="no-such-pass"), -32602),
            (request("run", passes="rbc<level=9>"), -32602),
            (request("run", passes="module(" * 9999 + "sroa" + ")" * 9999), -32602),
            (request("pause_at", points=["lunch"]), -32602),
            (request("restore", snapshot=5), -32602),
            (request("open", file=__file__), -32000),
            (request("open", file="-"), -32000),
            (request("write", file=BITCODE + "/x.o"), -32000),
            (request("get", path="/functions/nobody"), -32001),
            (request("get", path="999/name"), -32001),
            (request("resume"), -32004),
            (request("get", path="/functions/main/name"), None),
        ]
        replies = talk(*(message for message, _ in faults))
        self.assertEqual(codes(replies), [code for _, code in faults])

    def test_notifications_get_no_reply(self):
        quiet = {"jsonrpc": "2.0", "method": "run", "params": {"passes": "sroa"}}
        wrong = {"jsonrpc": "2.0", "method": "fly"}
        history = request("get", path="/pipeline/history")
        [[reply]] = talk(quiet, wrong, [quiet, wrong], [wrong, history])
        self.assertEqual(reply["result"], ["sroa", "sroa"])

    def test_a_batch_may_span_a_pause(self):
        [replies] = talk(
            [
                request("pause_at", id=1, points=["pass"], function="add"),
                request("run", id=2, passes="sroa"),
                request("run", id=3, passes="sroa"),
                request("set", id=4, path="/pause/choices/skip", value=True),
                request("resume", id=5),
            ]
        )
        self.assertEqual([reply["id"] for reply in replies], [1, 2, 3, 4, 5])
        self.assertEqual(codes(replies), [None, None, -32004, None, None])
        self.assertEqual(replies[1]["result"]["subject"], "sroa")
        self.assertEqual(replies[4]["result"], {"paused": False})

    def test_the_input_may_end_at_a_pause(self):
        pause = request("pause_at", points=["pass"])
        replies = talk(pause, request("run", passes="rbc"))
        self.assertTrue(replies[1]["result"]["paused"])

    def test_a_byte_order_mark_and_any_line_end(self):
        get = json.dumps(request("get", path="functions/main/name/")).encode()
        replies = talk(b"\xef\xbb\xbf" + get, b"", b"  ", get, end=b"\r\n")
        self.assertEqual([reply["result"] for reply in replies], ["main", "main"])

    def test_what_passes_print_stays_out_of_the_replies(self):
        replies = talk(request("run", passes="print,rbc<write-plan=->"))
        self.assertEqual(codes(replies), [None])

    def test_a_batch_has_one_limit_of_size(self):
        text = request("export", path="/functions", format="xml")
        [replies] = talk([text] * 90)
        self.assertEqual((codes(replies)[0], codes(replies)[-1]), (None, -32005))


unittest.main()
