"""The instruments of `make power`, on cases that can be worked out by hand."""

import io
import tempfile
import unittest
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import Mock

import numpy as np

from power.__main__ import misses, shortfalls
from power.cells import toggle_picojoules
from power.measure import Measurement, measure, sampled
from synth.elaborate import elaborate
from synth.fitting import fit
from synth.library import Library, Role, output_pin
from synth.macros import Macro
from synth.mapping import Mapper
from synth.replay import Bench, Recording, job_start
from synth.tables import look_up
from synth.tools import BadInput, CutShort, DesignFault, run

DESIGN = """
module small_ram (
    input logic clk_i, write_i, read_i, address_i, input logic [7:0] write_data_i,
    output logic [7:0] read_data_o
);
  logic [7:0] words[2];
  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= words[address_i];
    if (write_i) words[address_i] <= write_data_i;
  end
endmodule

module small_pe (input logic clk_i, load, input logic [7:0] x, output logic [7:0] y);
  always_ff @(posedge clk_i) if (load) y <= x;
endmodule

module weft_top (
    input logic clk_i, rst_ni, load, read, write, input logic [7:0] x, output logic [7:0] y,
    output logic loaded, unused
);
  logic [7:0] word;
  small_pe u_pe (.*);
  small_ram u_ram (
      .clk_i, .write_i(write), .read_i(read), .address_i(1'b0), .write_data_i(x), .read_data_o(word)
  );
  assign unused = word[0] && !rst_ni;
  always_ff @(posedge clk_i) loaded <= load;
endmodule
"""
LIBRARY = Library()
MACRO = Macro("m", 4, 2, 1, 100, 1e-3, read_picojoules=3, write_picojoules=5, data_picojoules=0.25)


class Instruments(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (folder / "rtl").mkdir()
        (folder / "rtl/weft_top.sv").write_text(DESIGN)
        source = elaborate("weft_top", {}, None, [folder / "rtl/weft_top.sv"])
        cls.netlist = Mapper(LIBRARY, folder / "cache").netlist(source)
        cls.bench = Bench(Mock(), cls.netlist, folder / "rtl", folder)

    def recording(self, cycles: list[dict[str, int]]) -> Recording:
        """Two cycles of reset load zeros. The outputs are what the RTL would give."""
        rows, state = [], {"y": 0, "loaded": 0}
        for inputs in [{"load": 1, "rst_ni": 0}] * 2 + [{}, *cycles]:
            values = {"rst_ni": 1, **state, **inputs}
            places = (name.rstrip("]").partition("[") for name in self.bench.names)
            rows.append([values.get(port, 0) >> int(bit or 0) & 1 for port, _, bit in places])
            state["loaded"] = inputs.get("load", 0)
            state["y"] = inputs.get("x", 0) if state["loaded"] else state["y"]
        report = {"name": "layer", "golden": {"cycles": len(cycles)}}
        return Recording(report, np.array(rows, np.uint8), range(3, len(rows)))

    def measured(self, *lanes: list[dict[str, int]]) -> list[Measurement]:
        return measure(self.bench, [MACRO], list(map(self.recording, lanes)))

    def test_each_lane_counts_the_edges_that_reach_its_flip_flops(self) -> None:
        lanes = [[{"load": 1}] * (lane % 11) + [{}] * (10 - lane % 11) for lane in range(70)]
        for lane, one in enumerate(self.measured(*lanes)):
            self.assertEqual(one.edges, {"control": 10, "pe": 8 * (lane % 11)})
            self.assertAlmostEqual(one.gated_share(), 1 - (10 + 8 * (lane % 11)) / 90)

    def test_a_toggle_and_a_clock_cost_their_nets(self) -> None:
        moving = [{"load": 1, "x": 1}, {"load": 1}, {"load": 1}]
        still, moved = self.measured([{"load": 1}] * 3, moving)
        costs, netlist = toggle_picojoules(self.netlist), self.netlist
        nets = [netlist.inputs["x"][0], netlist.fanins[netlist.outputs["y"][0], 0]]
        extra = moved.energy(part="logic") - still.energy(part="logic")
        self.assertAlmostEqual(extra, 2 * costs[nets].sum(), 4)
        self.assertAlmostEqual(still.energy(part="clock"), 6 * costs[netlist.clocks()].sum(), 4)

    def test_a_clock_pin_costs_its_charge_and_its_tables(self) -> None:
        (gate,) = np.flatnonzero(self.netlist.having(Role.GATE))
        charge = 0.0279235 * 1.8**2
        rise, fall = 0.006882, 0.114658  # the library's, at a slew of 0.1 ns
        arcs = output_pin(LIBRARY.kinds[LIBRARY.gate]).get_groups("internal_power")
        at = np.array([8 * 0.0279235]), np.array([0.1])
        driver = np.mean([look_up(table, LIBRARY, *at) for arc in arcs for table in arc.groups])
        found = toggle_picojoules(self.netlist)[gate]
        self.assertAlmostEqual(found, 8 * (charge + rise + fall) / 2 + driver, 2)

    def test_a_table_is_read_along_its_own_axes(self) -> None:
        arc = output_pin(LIBRARY.kinds[LIBRARY.buffers[0]]).get_groups("internal_power")[0]
        table = arc.get_group("rise_power")
        loads, slews = table.get_array("index_1")[0], table.get_array("index_2")[0]
        found = look_up(table, LIBRARY, loads[2:3], slews[:2].mean(keepdims=True))
        self.assertAlmostEqual(found[0], table.get_array("values")[2, :2].mean())

    def test_a_ram_costs_each_macro_that_runs_and_leaks_all_the_time(self) -> None:
        (one,) = self.measured([{"read": 1}, {"read": 1}, {"write": 1, "x": 7}, {"x": 7}])
        self.assertAlmostEqual(one.energy(part="rams"), 2 * (2 * 3 + 5) + 3 * 0.25)
        self.assertAlmostEqual(one.energy(part="leakage"), 2e-3 * 40e-9 * 1e12, 2)

    def test_an_output_that_differs_from_the_rtls_fails(self) -> None:
        with self.assertRaisesRegex(DesignFault, r"4 cycles after power-up, the netlist's y\[2\]"):
            self.measured([{}] * 3, [{}, {"y": 4}, {}])

    def test_a_long_layer_is_scaled_up_from_a_window(self) -> None:
        cut = self.recording([{}] * 4 + [{"load": 1}] * 4)
        cut.report["golden"]["cycles"], cut.window = 100, range(3, 103)
        (one,) = measure(self.bench, [], [sampled(cut)])
        self.assertEqual((one.cycles, one.measured_cycles, one.edges["pe"]), (100, 4, 800))


class Verdicts(unittest.TestCase):
    def test_a_job_starts_with_the_last_write_before_its_first_read(self) -> None:
        def start(reset: str, writes: str, reads: str) -> int:
            signals = {"rst_ni": reset, "s_axil_bvalid": writes, "m_axi_arvalid": reads}
            return job_start("x", {k: np.array(list(v), np.uint8) for k, v in signals.items()})

        self.assertEqual(start("00111111", "10101001", "10000010"), 4)
        with self.assertRaisesRegex(BadInput, "one undisturbed job"):
            start("01101", "01000", "00100")
        with self.assertRaisesRegex(BadInput, "has not begun"):
            start("011", "010", "100")

    def test_a_run_ends_once_it_has_done_enough(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.assertEqual(run(["echo", "whole"], folder, lambda: False), "whole\n")
        with self.assertRaises(CutShort):
            run(["sh", "-c", "touch enough; exec sleep 60"], folder, (folder / "enough").exists)

    def test_a_short_saving_or_a_restless_multiplier_fails(self) -> None:
        for saving, stopped, failures in [(0.45, 0, 0), (0.449, 0, 1), (0.6, 0.1, 1)]:
            study = Mock(pe_saving=Mock(return_value=saving))
            study.fitted = {"no-weights": Mock(energy=Mock(return_value=stopped))}
            with redirect_stdout(io.StringIO()):
                self.assertEqual(len(shortfalls(study, True)), failures)

    def test_an_estimate_fails_by_its_mean_or_its_worst_error(self) -> None:
        for errors, failures in [([0.2, 0], 0), ([-0.21, 0, 0], 1), ([0.11, -0.11], 1)]:
            self.assertEqual(len(misses(errors)), failures)

    def test_the_fit_finds_exact_factors_and_none_below_zero(self) -> None:
        terms = {"a": np.array([1.0, 1.0]), "b": np.array([1.0, 2.0])}
        for targets, expected in [([5.0, 8.0], {"a": 2, "b": 3}), ([3.0, 1.0], {"a": 2})]:
            self.assertEqual(fit(terms, np.array(targets), np.ones(2), 2), expected)

    def test_a_term_that_gains_too_little_is_left_out(self) -> None:
        terms = {"a": np.array([1.0, 1.0]), "b": np.array([1.0, 2.0])}
        self.assertEqual(fit(terms, np.array([4.9, 5.1]), np.ones(2), 2, least_gain=0.1), {"a": 5})
