"""`weft block --activity`. Yosys and a trace must agree with the testbench's own counters."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path


class Block(unittest.TestCase):
    def test_both_counts_agree(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "results.json")
            command = [os.environ["WEFT"], "block", "tests/blocks/dot.yaml", "--count", "10"]
            subprocess.run(
                [*command, "--activity", "--json", path], check=True, capture_output=True
            )
            results = json.loads(path.read_text())
        totals, activity = results["totals"], results["activity"]
        self.assertEqual(activity["cycles"], totals["cycles"])
        self.assertEqual(activity["flip_flops"], 32)
        self.assertEqual(activity["edges"], 32 * totals["gates"]["clk_sum"])
        self.assertEqual(totals["gates"]["clk_sum"], totals["matches"] + totals["rounds"])
