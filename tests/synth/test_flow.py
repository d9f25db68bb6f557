"""The parts of `make synth`, on designs whose answers are known."""

import os
import random
import tempfile
import unittest
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np

from synth.__main__ import slow_paths
from synth.area import TOTAL, ram_areas_by_unit, sizes_by_unit
from synth.closure import close_timing
from synth.elaborate import distinct_sources, elaborate
from synth.fanout import BUFFER_LOADS
from synth.library import DEFAULT_LIBERTY, Library, Role
from synth.macros import read_macros
from synth.mapping import EFFORTS, Mapper
from synth.modules import module_lines, part_of
from synth.netlist import CLOCK, Netlist
from synth.simulate import LANES, Simulator
from synth.timing import confirmed_paths, opensta_paths, paths_of, write_netlist
from synth.tools import BadInput, DesignFault

SAMPLES = [Path(__file__).with_name("samples.sv")]
SG13G2 = Path(os.environ.get("DATA", "/none"), "data/sg13g2/sg13g2_stdcell_typ_1p20V_25C.lib")

Values = dict[str, int]


def cycle(simulator: Simulator, netlist: Netlist, lanes: list[Values]) -> list[Values]:
    ports = [port for port in netlist.inputs if port != CLOCK]
    words = [
        sum((values[port] >> bit & 1) << lane for lane, values in enumerate(lanes))
        for port in ports
        for bit in range(len(netlist.inputs[port]))
    ]
    nets = np.concatenate([netlist.inputs[port] for port in ports])
    simulator.step(nets, np.array(words, np.uint64))
    read = {port: simulator.read(nets).tolist() for port, nets in netlist.outputs.items()}
    return [
        {port: sum((w >> lane & 1) << bit for bit, w in enumerate(read[port])) for port in read}
        for lane in range(len(lanes))
    ]


def bits(value: int, low: int, width: int) -> int:
    return value >> low & (1 << width) - 1


def signed(value: int, width: int = 8) -> int:
    return value - (value >> width - 1 << width)


def replaced(value: int, low: int, width: int, part: int) -> int:
    return value ^ (bits(value, low, width) ^ part) << low


def arithmetic(x: int) -> Values:
    def part(low: int, width: int) -> int:
        return signed(bits(x, low, width), width)

    return {
        "booth": (part(44, 20) - part(0, 9) * part(9, 8)) % 2**20,
        "unsigned_booth": bits(x, 0, 7) * bits(x, 7, 7) % 2**12,
        "narrow": (part(0, 10) * part(10, 3) + bits(x, 13, 8) * bits(x, 21, 2)) % 2**16,
        "multiples": (bits(x, 0, 8) * 119 + part(8, 8) * 6 + 77) % 2**16,
        "ones": bits(x, 0, 33).bit_count(),
        "difference": (bits(x, 0, 37) - (x >> 37)) % 2**37,
        "less": 2 * (bits(x, 0, 13) < bits(x, 13, 13)) + (part(0, 7) < part(7, 5)),
    }


class Flow(unittest.TestCase):
    liberty = DEFAULT_LIBERTY
    ram_area = 0.0

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(" a")))
        cls.mapper = Mapper(Library(cls.liberty), cls.folder / "cache")
        cls.source = elaborate("clocked", {}, None, SAMPLES)
        cls.clocked = cls.mapper.netlist(cls.source)

    def test_shifts_and_sums_keep_their_values(self) -> None:
        netlist = self.mapper.netlist(elaborate("shifts", {}, None, SAMPLES))
        simulator, generator = Simulator(netlist), random.Random(1)
        for first in range(0, 256, LANES):
            lanes = [{"x": generator.getrandbits(64), "n": first + n} for n in range(LANES)]
            for inputs, outputs in zip(lanes, cycle(simulator, netlist, lanes), strict=True):
                x, n = inputs["x"], inputs["n"]
                expected = {
                    "word": bits(x, 8 * (n % 8), 6),
                    "element": bits(x, 8 * (n % 8), 8),
                    "odd_word": bits(x, 5 * (n % 8), 5),
                    "window": bits(x, n % 32, 12),
                    "right": bits(x, n, 20),
                    "left": bits(bits(x, 0, 11) << n, 0, 40),
                    "word_left": bits(bits(x, 0, 6) << 8 * n, 0, 40),
                    "word_written": bits(replaced(x, 8 * (n % 8), 8, x >> 56), 0, 48),
                    "element_written": replaced(bits(x, 0, 32), 8 * (n % 4), 8, x >> 56),
                    "bits_written": replaced(bits(x, 0, 40), 3 * (n % 8), 5, x >> 59),
                    "sum": bits(x, 0, 21) + bits(x, 21, 21) + n % 2,
                    "product": bits(signed(x % 256) * signed(n), 0, 16),
                }
                self.assertEqual(outputs, expected)

    def test_arithmetic_is_right_at_every_effort(self) -> None:
        source, generator = elaborate("arithmetic", {}, None, SAMPLES), random.Random(3)
        for effort in range(len(EFFORTS)):
            netlist = self.mapper.netlist(source, Counter({source: effort}))
            simulator = Simulator(netlist)
            for _ in range(16):
                lanes = [{"x": x} for x in [0, 2**64 - 1, 2**16 + 2**8, 2**37]]
                lanes += [{"x": generator.getrandbits(64)} for _ in range(LANES - len(lanes))]
                for inputs, outputs in zip(lanes, cycle(simulator, netlist, lanes), strict=True):
                    self.assertEqual(outputs, arithmetic(inputs["x"]), EFFORTS[effort])

    def test_constants_cross_ports_and_flip_flops(self) -> None:
        netlist = self.mapper.netlist(elaborate("linked", {}, None, SAMPLES))
        self.assertEqual(np.count_nonzero(dict(netlist.registers)["u_chooser.y"]), 3)
        simulator, lanes = Simulator(netlist), [{"x": x} for x in range(32)]
        cycle(simulator, netlist, lanes)
        chosen = [outputs["chosen"] for outputs in cycle(simulator, netlist, lanes)]
        self.assertEqual(chosen, [x & 4 | x & x >> 3 & 2 | x & 1 for x in range(32)])

    def test_only_a_module_that_is_too_slow_grows(self) -> None:
        source = elaborate("linked", {}, None, SAMPLES)

        def closed(limit: float) -> tuple[float, list[int]]:
            netlist, timing = close_timing(self.mapper, source, limit)
            return timing.end_delays.max(), [
                one.outputs["sum"] for one in netlist.efforts if "sum" in one.outputs
            ]

        delay, raised = closed(1000)
        self.assertEqual(raised, [])
        new_delay, raised = closed(0.6 * delay)
        self.assertLess(new_delay, 0.6 * delay)
        self.assertEqual(raised, [64])
        self.assertGreater(closed(0.01)[0], 0.01)  # it gives up

    def test_the_timer_agrees_with_opensta_and_a_cone_with_the_whole(self) -> None:
        write_netlist(self.clocked, 12.5, 0.75, self.folder)
        whole = {path.end: path.delay for path in opensta_paths(self.clocked, self.folder)}
        timing = self.mapper.timer.time(self.clocked, 0.75)
        own = {path.end: path.delay for path in paths_of(self.clocked, timing)}
        self.assertEqual(own.keys(), whole.keys())
        self.assertAlmostEqual(own["quotient_o"] / whole["quotient_o"], 1, delta=0.05)
        with patch("synth.timing.CONFIRMED", 1):
            longest = confirmed_paths(self.clocked, timing, 0.75, self.folder)[0]
        self.assertEqual((longest.end, longest.delay), ("quotient_o", whole["quotient_o"]))

    def test_modules_are_listed_with_their_own_sizes(self) -> None:
        rows = {line.split()[0]: line.split()[1:] for line in module_lines(self.clocked, [])}
        self.assertEqual((rows["clocked"][2:4], rows["inverter"][0]), (["33", "1"], "40"))
        self.assertEqual(rows["sample_ram"][-1], "8x40")
        self.assertEqual(part_of(self.source, "u_gate").name, "weft_clock_gate")
        with self.assertRaisesRegex(BadInput, "no module or instance called gate"):
            part_of(self.source, "gate")

    def test_registers_and_rams_keep_each_lanes_values(self) -> None:
        simulator, generator = Simulator(self.clocked), random.Random(2)
        states: list[dict] = [{} for _ in range(LANES)]  # of what is known so far
        for _ in range(60):
            lanes = [
                {"x": generator.randrange(1, 256), "enable": generator.getrandbits(1)}
                for _ in states
            ]
            found = cycle(simulator, self.clocked, lanes)
            for state, inputs, outputs in zip(states, lanes, found, strict=True):
                outputs |= {"low": outputs["halves_o"] % 256, "high": outputs["halves_o"] >> 8}
                for port in state.keys() & outputs.keys():
                    self.assertIn(state[port], [None, outputs[port]], port)
                x = inputs["x"]
                if x >> 7:
                    state["read"] = state.get(bits(x, 3, 3))
                if x & 2:
                    state["narrow_o"] = inputs["enable"]
                if inputs["enable"]:
                    state["quotient_o"] = x // state["divisor"] if "divisor" in state else None
                    state |= {"divisor": x, x % 8: x * 0x0101010101, "high" if x % 2 else "low": x}
        self.assertGreater(sum(state["read"] is not None for state in states), LANES // 2)

    def test_enables_become_gates_and_a_ram_a_macro(self) -> None:
        size = sizes_by_unit(self.clocked, read_macros(self.mapper.library))[TOTAL]
        self.assertEqual((size.flip_flops, size.gated_flip_flops, size.clock_gates), (33, 32, 3))
        self.assertEqual(list(self.clocked.written_gates()), ["u_gate."])
        self.assertEqual((size.ram_bits, size.ram_area), (320, self.ram_area))

    def test_elaboration_alone_gives_the_area_of_rams(self) -> None:
        areas = ram_areas_by_unit(self.source, read_macros(self.mapper.library))
        self.assertEqual(areas, {"control": self.ram_area})

    def test_an_arrays_gates_lie_behind_one_more(self) -> None:
        netlist = self.mapper.netlist(elaborate("queue", {}, None, SAMPLES))
        simulator, gates = Simulator(netlist), np.flatnonzero(netlist.having(Role.GATE))
        for x, running in [(0x81, 2), (0xA2, 2), (0xC3, 2), (0xE4, 2), (0x7F, 0)]:
            (outputs,) = cycle(simulator, netlist, [{"x": x}])
            self.assertEqual(np.count_nonzero(simulator.read(gates) & 1), running)
        self.assertEqual((len(gates), outputs["words"]), (5, 4 << 15 | 3 << 10 | 2 << 5 | 1))

    def test_a_write_to_a_computed_place_clocks_only_that_place(self) -> None:
        netlist = self.mapper.netlist(elaborate("ring", {}, None, SAMPLES))
        simulator = Simulator(netlist)
        clocks = netlist.fanins[netlist.having(Role.FLIP_FLOP), 0]
        for x, edges in [(0xE1, 8), (0xF2, 8), (0xA3, 4), (0x94, 0), (0x75, 0)]:
            (outputs,) = cycle(simulator, netlist, [{"x": x}])
            self.assertEqual(np.count_nonzero(simulator.read(clocks) & 1), edges)
        self.assertEqual(outputs["words"], 0x1223)

    def test_a_latch_outside_a_clock_gate_fails(self) -> None:
        with self.assertRaisesRegex(DesignFault, "clocked: held is a latch"):
            self.mapper.netlist(elaborate("clocked", {"Latches": 1}, None, SAMPLES))

    def test_a_path_fails_from_twice_the_mac_on(self) -> None:
        write_netlist(self.clocked, 12.5, 0.75, self.folder)
        self.assertIn("-period 12.500", (self.folder / "constraints.sdc").read_text())
        paths = opensta_paths(self.clocked, self.folder)
        self.assertEqual(slow_paths(paths, paths[0].delay / 1.99), [])
        (failure,) = slow_paths(paths, paths[0].delay / 2.01)
        self.assertIn("to quotient_o takes 2.01 MACs", failure)
        (read,) = (path for path in paths if path.end == "read")
        self.assertEqual((read.start, round(read.delay, 3)), ("u_ram", 0.75))

    def test_linking_drops_unused_and_repeated_cells_and_buffers_heavy_nets(self) -> None:
        paths = {self.clocked.instances[owner].path for owner in self.clocked.owners}
        self.assertEqual(len(set(self.clocked.fanins[self.clocked.outputs["copies"], 0])), 2)
        self.assertFalse(any("u_unused" in path for path in paths))
        self.assertLessEqual(np.bincount(self.clocked.fanins.ravel())[2:].max(), BUFFER_LOADS)

    def test_equal_instances_are_mapped_once_and_then_cached(self) -> None:
        self.assertEqual(len(distinct_sources(self.source)), 4)
        with patch("subprocess.run", side_effect=AssertionError("a tool ran")):
            again = Mapper(self.mapper.library, self.folder / "cache").netlist(self.source)
        self.assertTrue(np.array_equal(again.fanins, self.clocked.fanins))


@unittest.skipUnless(SG13G2.exists(), "DATA has no sg13g2")
class FlowOnSg13g2(Flow):
    liberty = SG13G2
    ram_area = 2 * 52620.8821  # two of 64 x 32, side by side

    def test_the_gates_are_the_librarys(self) -> None:
        write_netlist(self.clocked, 10, 1, self.folder)
        self.assertEqual((self.folder / "netlist.v").read_text().count("sg13g2_lgcp_1 "), 3)


class Libraries(unittest.TestCase):
    def test_a_bad_library_is_refused_with_its_cause(self) -> None:
        text = DEFAULT_LIBERTY.read_text()
        cases = {
            "not a whole Liberty file": text[: len(text) // 2],
            "Liberty file": "module top; endmodule",
            "needs a `library` group": "cell (a) { area : 1; }",
            "no plain latch": text.replace("cell (LATCH) {", "cell (LATCH) { dont_use : true;"),
        }
        with tempfile.NamedTemporaryFile() as file:
            for cause, content in cases.items():
                Path(file.name).write_text(content)
                with self.assertRaisesRegex(BadInput, cause):
                    Library(Path(file.name))
