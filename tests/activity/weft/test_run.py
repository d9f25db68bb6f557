"""`weft run --activity`. It builds and elaborates several models, so it has a target of its own."""

import functools
import json
import shutil
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support import SCRATCH, WEFT, count, read, run, succeed, write

LAYERS = Path(__file__).resolve().parent / "layers.yaml"
RTL = LAYERS.parents[3] / "rtl"
ISOLATION = "_nonzero || free_running_i"


def run_layers(report, *flags):
    succeed(WEFT, "run", LAYERS, "--array", "2x4", "--activity", "--json", report, *flags)
    return {layer["name"]: layer for layer in json.loads(read(report))["layers"]}


@functools.cache
def layers():
    return run_layers("old.json")


class Run(unittest.TestCase):
    def check_against_the_report(self, layer):
        activity = layer["activity"]
        self.assertEqual((activity["cycles"], activity["notes"]), (layer["rtl"]["cycles"], []))
        edges = [gate["edges"] for gate in activity["gates"] if ".u_pe." in gate["name"]]
        self.assertEqual(sorted(edges), sorted(layer["rtl"]["clock_edges"]))

    def test_a_product_and_the_five_jobs_of_an_mha(self):
        for name in ("product", "block"):
            self.check_against_the_report(layers()[name])

    def test_the_other_dataflows(self):
        for dataflow in ("ws", "cartesian", "lockstep"):
            flags = ("--layer", "product", "--dataflow", dataflow, "--mode", "skip")
            self.check_against_the_report(run_layers("other.json", *flags)["product"])

    def test_its_waveform_counts_the_same(self):
        own = run_layers("waved.json", "--layer", "product", "--wave", "product.fst")["product"]
        self.assertEqual(own["activity"], layers()["product"]["activity"])
        flags = ("--top=weft_top", "--parameter=Rows=2", "--parameter=Columns=4", "--ram=weft_ram")
        flags += ("--ram=weft_single_port_ram",)
        read_back = count("product.fst", RTL / "weft.f", *flags)
        for key in ("cycles", "flip_flops", "edges", "enabled_edges", "net_toggles", "units"):
            self.assertEqual(read_back[key], own["activity"][key], key)

    def test_diff_shows_a_lost_operand_isolation(self):
        shutil.copytree(RTL, SCRATCH / "rtl")
        path = "rtl/engine/os/weft_os_pe.sv"
        self.assertIn(ISOLATION, read(path))
        write(path, read(path).replace(ISOLATION, "_nonzero || 1'b1"))
        faulty = run_layers("new.json", "--rtl", "rtl")
        self.assertEqual(faulty["product"]["rtl"], layers()["product"]["rtl"])
        done = run(WEFT, "diff", "old.json", "new.json", "--threshold", "20")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stdout, r"! weft_os_pe\.net_toggles +\d+ +\d+ +\+")

    def test_the_page(self):
        layers()
        succeed(WEFT, "report", "old.json", "--html", "page.html")
        texts = [bold.text for bold in ElementTree.fromstring(read("page.html")).iter("b")]
        self.assertLessEqual({"Activity of product", "Activity of block"}, set(texts))
