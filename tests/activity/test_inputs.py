"""Sources as users keep them, and traces that must be refused."""

import gzip
import os
import unittest
from pathlib import Path

from support import (
    SCRATCH,
    WEFT,
    count,
    kinds,
    kinds_trace,
    read,
    refusal,
    rows,
    run,
    simulate,
    with_bench,
    write,
)


def edited(old, new):
    assert old in read("kinds.v")
    return write("edited.v", read("kinds.v").replace(old, new))


class Sources(unittest.TestCase):
    def test_lists_includes_defines_and_parameters(self):
        write("my rtl/headers/step.vh", "`define STEP (`BASE + `EXTRA)\n")
        write(
            "my rtl/counter.v",
            """`include "step.vh"
            module counter #(parameter Width = 2) (input clk, output reg [Width-1:0] q = 0);
            always @(posedge clk) q <= q + `STEP; endmodule""",
        )
        write("my rtl/inner.f", "counter.v\n")
        write(
            "all.F",
            '\ufeff// RTL\r\n-sverilog\r\n+incdir+$HEADERS +define+BASE=1\r\n-f "my rtl/inner.f"',
        )
        bench = """module bench; reg clk = 0; counter #(4) u(clk, ); always #5 clk = !clk;
            initial begin $dumpfile("list.vcd"); $dumpvars; #82 $finish; end endmodule"""
        flags = ("-Imy rtl/headers", "-DBASE=1", "-DEXTRA=3")
        simulate("list.vcd", *flags, write("list_bench.v", bench), "my rtl/counter.v")
        os.environ["HEADERS"] = "my rtl/headers"
        result = count("list.vcd", "all.F", "--define", "EXTRA=3", "--parameter", "Width=4")
        expected = {"q": (4, 8 + 4, "my rtl/counter.v", 3)}
        self.assertEqual(rows(result, "registers", "bits", "toggles", "file", "line"), expected)

    def test_bad_sources(self):
        trace = kinds_trace()
        self.assertIn("absent.v: no such file", refusal(trace, "absent.v"))
        self.assertIn("a.f: gone.v: no such file", refusal(trace, write("a.f", "gone.v")))
        self.assertIn("lists itself", refusal(trace, write("b.f", "-f b.f")))
        self.assertIn("\nedited.v:34: ", refusal(trace, edited("idle <=", "idle <= +;")))
        waiting = edited("always @(posedge clk) idle <=", "always begin @(posedge clk); end //")
        self.assertIn("edited.v:34: a process may wait", refusal(trace, waiting))
        self.assertIn("no module 'kind'", refusal(trace, "kinds.v", "--top", "kind"))
        self.assertIn("no parameter W", refusal(trace, "kinds.v", "--parameter", "W=1"))
        self.assertIn("overwritten", refusal(trace, "kinds.v", "--saif", "kinds.v"))

    def test_flags_that_run_refuses(self):
        for flags in (("--model", "golden"), ("--wave", "w.vcd", "--wave-window", "1:2")):
            done = run(
                WEFT,
                "run",
                Path(__file__).resolve().parent / "weft/layers.yaml",
                "--activity",
                *flags,
            )
            self.assertEqual(done.returncode, 2)
            self.assertIn("--activity counts", done.stderr)

    def test_without_the_tools(self):
        environment = {**os.environ, "WEFT_ACTIVITY": str(SCRATCH)}
        self.assertIn("make activity", refusal(kinds_trace(), "kinds.v", status=3, env=environment))


class Traces(unittest.TestCase):
    def test_another_design(self):
        for source, cause in (
            (("half_rate", "other_name"), "lacks kinds.other_name"),
            (("[15:0] idle", "[16:0] idle"), "idle has 16 bits in it, and 17 in the RTL"),
            (("if (often) halves", "if (seldom) halves"), "load condition does not hold"),
            (("if (seldom) twin", "twin"), "kinds.twin (edited.v:36) does not take the value"),
            (("posedge inner_clk", "negedge inner_clk"), "kinds.nested"),
        ):
            message = refusal(kinds_trace(), edited(*source))
            self.assertIn("another design", message)
            self.assertIn(cause, message)
        trusted = count(kinds_trace(), edited("if (often) halves", "if (seldom) halves"), "--trust")
        self.assertIn("conflicts with the RTL", trusted["table"])

    def test_cut(self):
        text = read(kinds_trace())
        step = text.index("#205000\n")
        for length in (text.index("$enddefinitions"), text.index("$dumpvars") + 10, step + 4):
            self.assertIn("is cut", refusal(write("cut.vcd", text[:length]), "kinds.v"))
        # At the end of a line, with one register's change missing from the last step.
        last = text[step : text.index("\n#", step) + 1]
        code = next(line.split()[3] for line in text.splitlines() if " free [" in line)
        kept = [line for line in last.splitlines(True) if not line.endswith(f" {code}\n")]
        self.assertIn("is cut", refusal(write("cut.vcd", text[:step] + "".join(kept)), "kinds.v"))

        (SCRATCH / "cut.vcd.gz").write_bytes(gzip.compress(text.encode())[:300])
        self.assertIn("is cut", refusal("cut.vcd.gz", "kinds.v"))
        whole = (SCRATCH / simulate("whole.fst", "kinds_bench.v", "kinds.v")).read_bytes()
        for length in (len(whole) // 2, len(whole) - 9):
            (SCRATCH / "cut.fst").write_bytes(whole[:length])
            self.assertIn("is cut", refusal("cut.fst", "kinds.v"))
        # As a signed number, this block's length leads back to its start.
        (SCRATCH / "loop.fst").write_bytes(whole[:330] + b"\x01" + b"\xff" * 8)
        self.assertIn("is cut", refusal("loop.fst", "kinds.v", timeout=60))

    def test_no_trace(self):
        self.assertIn("is empty", refusal(write("empty.vcd", ""), "kinds.v"))
        self.assertIn("kinds.v: line 1:", refusal("kinds.v", "kinds.v"))

    def test_other_layouts_of_the_text(self):
        text = read(kinds_trace())
        packed = text.replace("\n#", "\r$comment a #1 b $end\t#").replace("\n", " ") + "\n"
        self.assertEqual(count(write("packed.vcd", "\ufeff" + packed), "kinds.v"), kinds())

    def test_scopes(self):
        design = "module dut(input clk); reg q = 0; always @(posedge clk) q <= !q; endmodule"
        traced = with_bench("twice", design, "dut one(clk); dut two(n[0]);")
        self.assertIn("bench.one, bench.two", refusal(*traced))
        self.assertIn("no scope 'bench.three'", refusal(*traced, "--scope", "bench.three"))
        self.assertEqual(count(*traced, "--scope", "bench/two")["cycles"], 20)
