"""Usage: tree.py BITCODE FOLDER. Reads a server's tree through the Python package."""

import json
import subprocess
import sys
import unittest
from pathlib import Path
from xml.etree import ElementTree

import rbc

FOLDER, BITCODE = Path(sys.argv.pop()), sys.argv.pop()
ENDS = "source", "sink"


class Tree(unittest.TestCase):
    def setUp(self):
        self.server = self.enterContext(rbc.Server(BITCODE))

    def test_loops_frequencies_and_recurrences(self):
        s = self.server
        s.run("sroa,simplifycfg")
        outer, inner = s.get("/functions/nest/loops").values()
        self.assertEqual((outer["depth"], inner["depth"]), (1, 2))
        self.assertEqual(inner["parent"], {"$ref": "/functions/nest/loops/loop1"})
        self.assertGreater(inner["frequency"], outer["frequency"])
        steps = [r["evolution"] for r in inner["recurrences"] if r["is_affine"]]
        self.assertEqual([text.partition("<")[0] for text in steps], ["{0,+,1}"])
        header = "/functions/nest/loops/loop2/header"
        self.assertAlmostEqual(sum(s.get(f"{header}/probabilities")), 1)
        self.assertEqual(s.get(f"{header}/instructions/0/opcode"), "phi")
        hottest = s.get("/functions/nest/regions/0")
        self.assertIn(s.get(header), hottest["blocks"])

    def test_dependences(self):
        s = self.server
        s.run("sroa,early-cse,simplifycfg")
        for loop in s.get("/functions/add/loops").values():
            self.assertTrue(loop["dependences"])
            for pair in loop["dependences"]:
                ends = [s.get(pair[end]["$ref"] + "/opcode") for end in ENDS]
                self.assertIn("store", ends)
                self.assertEqual(pair["kind"] == "confused", not pair["vectors"])

    def test_counts_agree(self):
        root = self.server.get("/")
        self.assertNotIn("ir", root)
        functions = root["functions"].values()
        blocks = [block for f in functions for block in f["blocks"].values()]
        total = sum(len(block["instructions"]) for block in blocks)
        self.assertEqual(total, root["instruction_count"])
        self.assertEqual(total, root["features"]["instructions"])
        self.assertEqual(root["features"]["ret"], len(functions))

    def test_the_text_of_instructions_is_that_of_their_function(self):
        function = self.server.get("/functions/nest")
        blocks = function["blocks"].values()
        texts = [each["text"] for block in blocks for each in block["instructions"]]
        lines = self.server.get("/functions/nest/ir").splitlines()
        wanted = [line[2:] for line in lines if line.startswith("  ")]
        # The numbers of metadata differ.
        self.assertEqual(*([t.split("!")[0] for t in ts] for ts in (texts, wanted)))

    def test_more_paths_than_fit_in_a_line(self):
        names = self.server.get_many(["/" * 1000 + "functions/add/name"] * 1100)
        self.assertEqual(names, ["add"] * 1100)

    def test_a_cycle_traps_no_walker(self):
        s = self.server
        self.assertEqual(s.get("/call_graph/even/odd/callees/even/name"), "even")
        self.assertEqual(s.children("/call_graph/even/odd"), [])
        paths = [path for path, _ in s.walk("/functions/even", follow_links=True)]
        self.assertEqual(len(paths), len(set(paths)))
        self.assertIn("/functions/odd/callees/even", paths)
        self.assertNotIn("/functions/odd", dict(s.walk("/functions/even")))

    def test_an_id_follows_its_node_and_ends_with_it(self):
        s = self.server
        entry = "/functions/add/blocks/#0/instructions"
        slot, branch = s.node(f"{entry}/0"), s.node(f"{entry}/{len(s.get(entry)) - 1}")
        opcode, loop = slot / "opcode", s.node("/functions/add/loops/loop1")
        tiny = s.node("/functions/tiny")
        self.assertEqual(s.node(f"{entry}/0").id, slot.id)
        s.run("sroa")
        self.assertEqual(branch.path, f"{entry}/0")
        self.assertEqual(s.node(f"{entry}/0").id, branch.id)
        self.assertEqual((loop.get("depth"), tiny.get("name")), (1, "tiny"))
        self.assertRaises(rbc.Gone, slot.get)
        self.assertRaises(rbc.Gone, opcode.get)
        s.run("cgscc(inline),globaldce")
        self.assertRaises(rbc.Gone, tiny.get, "name")
        s.open(BITCODE)
        self.assertRaises(rbc.Gone, loop.get, "depth")

    def test_an_id_in_a_pause_ends_with_the_pause(self):
        pauses = self.server.pauses("sroa", "pass")
        next(pauses)
        skip = self.server.node("/pause/choices/skip")
        self.assertTrue(skip.writable)
        next(pauses)
        self.assertRaises(rbc.Gone, skip.set, "", True)

    def test_a_factor_by_id_and_path(self):
        s = self.server
        s.run("sroa,simplifycfg,loop-rotate")
        loops = s.node("/functions/sum/loops")
        s.set(f"{loops.id}/loop1/unroll_factor", 5)
        self.assertEqual(loops.get("loop1/unroll_factor"), 5)
        s.run("loop-unroll")
        self.assertEqual(s.get("/functions/sum/features/fadd"), 5 + 1)

    def test_what_is_read_at_a_loop_is_not_kept_past_a_pass(self):
        s, blocks = self.server, []
        passes = "sroa,simplifycfg,loop-vectorize"
        for pause in s.pauses(passes, "source-loop", "loop", function="add"):
            blocks.append(len(s.get(f"{pause.where}/blocks")))
        self.assertGreater(*blocks)

    def test_any_name_has_a_path_and_exports(self):
        s = self.server
        s.open(Path(__file__).with_name("names.ll"))
        names = ["a%2Fb %231 100%25", "#1", "%FF%FE%C3%A9"]
        self.assertEqual(s.children("/functions"), names)
        self.assertEqual(s.children("/declarations"), ["é"])
        walked = s.walk("/", follow_links=True)
        s.get_many(path for path, _ in walked)
        self.assertEqual(json.loads(s.export("/")), s.get("/"))
        root = ElementTree.fromstring(s.export("/", "xml"))
        self.assertEqual([f.get("name") for f in root.iter("function")], names)
        self.assertEqual(root.find("*/*/*/block[@name='x<&\"%01>']").tag, "block")

    def test_snapshots(self):
        s = self.server
        s.run("sroa")
        start, text = s.snapshot(), s.get("/ir")
        outputs = []
        for _ in range(2):
            s.run("default<O2>")
            s.write(FOLDER / "snapshot.o")
            outputs.append((FOLDER / "snapshot.o").read_bytes())
            s.restore(start)
            self.assertEqual(s.get("/ir"), text)
        self.assertEqual(*outputs)
        self.assertEqual(s.get("/pipeline/history"), ["sroa"])
        s.drop(start)
        self.assertRaises(rbc.RequestError, s.restore, start)

    def test_a_failed_run_leaves_the_module_as_it_was(self):
        s = self.server
        s.run("sroa")
        s.run("simplifycfg")
        text = s.get("/ir")
        for passes, reason in [
            ("instcombine,licm", "LICM requires MemorySSA"),
            ("function(gvn),trigger-verifier-error", "invalid IR"),
            ("function(gvn),trigger-crash-module", "crashed"),
        ]:
            self.assertRaisesRegex(rbc.RequestError, reason, s.run, passes)
            self.assertEqual(s.get("/ir"), text)

    def test_a_real_O2_step_by_step_is_that_of_opt(self):
        s = self.server
        wanted = subprocess.check_output(["opt", "-passes=default<O2>", "-S", BITCODE])
        start = s.snapshot()
        passes = [pause.subject for pause in s.pauses("default<O2>", "pass")]
        self.assertEqual(passes, [step["pass"] for step in s.get("/pipeline/trace")])
        self.assertGreater(passes.count("instcombine"), 20)
        self.assertEqual(s.get("/ir"), wanted.decode())
        s.restore(start)
        self.assertIn("loop-vectorize<", s.expand("default<O2>"))

    def test_the_plan_and_the_machine(self):
        s = self.server
        self.assertIsNone(s.get("/plan"))
        s.run("rbc<level=2>")
        self.assertEqual(s.get("/plan/options"), {"level": "2"})
        self.assertEqual(s.get("/plan/modules/0/regions/0/level"), 2)
        self.assertEqual(s.get("/functions/main/level"), 2)
        s.set("/machine/description", "impact-8")
        self.assertRaises(rbc.Refused, s.set, "/machine/description", "impact-9")
        self.assertEqual(s.get("/machine/issue_width"), 8)

    def test_a_plan_from_the_server_replays(self):
        s = self.server
        s.set("/functions/add/loops/loop1/vector_factor", 16)
        for pause in s.pauses("rbc<budget=100%>", "call", function="nest"):
            pause["inline"] = False
        self.assertIn("<16 x i32>", s.get("/functions/add/ir"))
        served, replayed, plan = FOLDER / "a.o", FOLDER / "b.o", FOLDER / "plan.json"
        s.write(served)
        s.write(plan)
        subprocess.check_call(["rbc-opt", f"-rbc-plan={plan}", BITCODE, "-o", replayed])
        self.assertEqual(served.read_bytes(), replayed.read_bytes())


unittest.main()
