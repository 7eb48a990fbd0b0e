"""Usage: pauses.py FOLDER CLANG... Steers clang, and replays each compile's plan."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

import rbc

FOLDER, CLANG = Path(sys.argv[1]), sys.argv[2:]
SOURCE = Path(__file__).with_name("program.c")
PLAN = FOLDER / "plan.json"


def clang(output, *options):
    flags = [flag for option in options for flag in ("-mllvm", f"-rbc-{option}")]
    return [*CLANG, "-O2", "-Werror", "-S", "-emit-llvm", SOURCE, *flags, "-o", output]


def body(text, function):
    return text.partition(f" @{function}(")[2].partition("\n}")[0]


class Steered(unittest.TestCase):
    options = ["budget=auto"]

    def steer(self, answer, *points, function=None):
        """Returns the IR, which the plan alone must give too."""
        driven, replayed = FOLDER / "driven.ll", FOLDER / "replayed.ll"
        command, asked = clang(driven, *self.options, f"write-plan={PLAN}"), []
        with rbc.Compile(command) as compiler:
            for pause in compiler.pauses("region", *points, function=function):
                if pause.point in points:
                    asked.append(answer(pause))
                else:  # Whatever the policy would say, the loop passes are to run.
                    pause["level"] = 4
        self.assertTrue(asked)
        said = subprocess.run(clang(replayed, f"plan={PLAN}"), capture_output=True)
        self.assertNotIn(b"ignored", said.stderr)
        self.assertEqual(driven.read_text(), replayed.read_text())
        return driven.read_text()

    def refuses(self, pause, choice, value, reason):
        self.assertRaisesRegex(rbc.Refused, reason, pause.__setitem__, choice, value)

    def test_reading_changes_nothing(self):
        def read(pause):
            if pause.point != "pass" or pause.subject in ("licm", "inline", "sroa"):
                pause.client.get(f"/functions/{pause.function or 'add'}/loops")
                pause.client.get("/plan")

        points = ["source-loop", "call", "region", "order", "pass", "hoist", "loop"]
        watched = self.steer(read, *points, "finish")
        self.assertNotIn("decisions", PLAN.read_text())
        self.assertEqual(
            watched, subprocess.check_output(clang("-", *self.options), text=True)
        )

    def test_loop_factors(self):
        def answer(pause):
            loop = pause.function, pause.subject
            if loop == ("add", "loop1"):
                self.refuses(pause, "vector_factor", 3, "a power of two from 1 to 64")
                self.refuses(pause, "unroll_factor", -1, "from 1 to 64")
                self.refuses(pause, "unroll_factor", "4", "a whole number")
                pause["vector_factor"], pause["interleave_factor"] = 16, 1
                pause.client.set(f"{pause.where}/unroll_factor", 1)
            elif loop == ("sum", "loop1"):
                self.refuses(pause, "vector_factor", 4, "reorder floating-point")
                pause["unroll_factor"] = 7
                other = "/functions/add/loops/loop1/unroll_factor"
                with self.assertRaisesRegex(rbc.Refused, "pauses at its loop"):
                    pause.client.set(other, 2)
            elif loop == ("pragma", "loop1"):
                self.refuses(pause, "unroll_factor", 4, "pragma")
                self.refuses(pause, "vector_factor", 4, "pragma")
            elif loop == ("nest", "loop1"):
                self.refuses(pause, "vector_factor", 4, "only innermost")

        text = self.steer(answer, "loop")
        self.assertEqual(body(text, "add").count("store <16 x i32>"), 1)
        self.assertEqual(body(text, "sum").count("fadd float"), 7 + 1)

    def test_dont_let_an_early_factor_reorder_a_sum(self):
        with rbc.Server(FOLDER / "program.bc") as server:
            # In memory, the sum does not look like one yet.
            server.set("/functions/sum/loops/loop1/vector_factor", 8)
            server.run(f"rbc<{';'.join(self.options)}>")
            self.assertNotIn("x float>", server.get("/functions/sum/ir"))

    def test_inlining(self):
        def answer(pause):
            self.assertEqual(pause.client.get(f"{pause.where}/opcode"), "call")
            if pause.function == "nest":
                pause["inline"] = pause.subject == "large"

        text = body(self.steer(answer, "call"), "nest")
        self.assertIn("@tiny(", text)
        self.assertNotIn("@large(", text)

    def test_hoist(self):
        def answer(pause):
            self.assertTrue(pause["hoist"])
            self.assertGreater(pause.facts["saved"], pause.facts["spent"])
            pause["hoist"] = False

        hoisted = self.steer(lambda pause: None, "hoist", function="steady")
        declined = self.steer(answer, "hoist", function="steady")
        self.assertEqual(body(declined, "steady").count("udiv"), 1)
        self.assertNotEqual(body(hoisted, "steady"), body(declined, "steady"))

    def test_skipping(self):
        def answer(pause):
            if pause.subject == "lcssa":
                self.refuses(pause, "skip", True, "may do more than optimise")
            elif pause.subject == "instcombine" and pause.function == "countdown":
                self.refuses(pause, "skip", True, "fit its stack")
            elif pause.subject == "loop-vectorize" and pause.function == "add":
                pause["skip"] = True

        text = self.steer(answer, "pass")
        self.assertNotIn("x i32>", body(text, "add"))
        self.assertIn("x i32>", body(text, "nest"))
        [decision] = json.loads(PLAN.read_text())["modules"][0]["decisions"]
        self.assertEqual(decision["subject"], "loop-vectorize")

    def test_order(self):
        def answer(pause):
            if pause.point == "pass":
                ran.append(pause.subject)
                return
            self.refuses(pause, "passes", "gvn,lower-atomic", "'lower-atomic' is not")
            self.refuses(pause, "passes", "gvn," * 100 + "gvn", "100 passes")
            pause["passes"] = "indvars,slsr,sink,loop-mssa(licm),slsr"
            ran.clear()

        ran = []
        self.steer(answer, "order", "pass", function="add")
        mine = [name for name in ran if name in ("slsr", "sink", "licm")]
        self.assertEqual(mine[:4], ["slsr", "sink", "licm", "slsr"])


class WithTheHostsPipeline(Steered):
    options = ["budget=100%"]


class Levels(unittest.TestCase):
    options, steer, refuses = Steered.options, Steered.steer, Steered.refuses

    def test_level(self):
        def answer(pause):
            self.refuses(pause, "level", 7, "from 0 to 6")
            pause["level"] = {"add": 0, "sum": 6}.get(pause.function, pause["level"])

        self.assertIn('"rbc-level"="0"', self.steer(answer, "region"))
        regions = json.loads(PLAN.read_text())["modules"][0]["regions"]
        levels = {region["function"]: region["level"] for region in regions}
        self.assertEqual((levels["add"], levels["sum"]), (0, 6))

    def test_level_that_the_program_needs(self):
        source = FOLDER / "assembly.c"
        source.write_text('void wait(void) { __asm__("push %rax; pop %rax"); }')
        command = [*CLANG, "-O2", "-c", source, "-o", FOLDER / "a.o"]
        with rbc.Compile(command) as compiler:
            for pause in compiler.pauses("region"):
                self.refuses(pause, "level", 0, "it needs level 4: it has inline")
                self.assertEqual(pause.facts["lowest_level"], 4)


class Mistakes(unittest.TestCase):
    def fails(self, reason, *arguments):
        with self.assertRaisesRegex(rbc.CompilerExited, reason):
            with rbc.Compile([*CLANG, *arguments, "-o", FOLDER / "a.out"]) as compiler:
                list(compiler.pauses("finish"))

    def test_the_error_says_how_the_compiler_ended(self):
        self.fails("status 0; is it at -O0", "-c", SOURCE)
        self.fails("status 1$", "-O2", FOLDER / "missing.c")

    def test_a_second_source_is_an_error_and_no_hang(self):
        self.fails("status 1$", "-O2", SOURCE, SOURCE)


unittest.main(argv=sys.argv[:1])
