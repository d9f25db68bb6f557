"""Replays recordings on the whole netlist, and adds up each unit's energy and clock edges."""

from dataclasses import dataclass, replace

import numpy as np

from power.cells import toggle_picojoules
from synth.builds import Json
from synth.library import Role
from synth.macros import Macro, tiling
from synth.netlist import CLOCK, Netlist
from synth.replay import Bench, Recording
from synth.simulate import Meters

PERIOD_NS = 10  # matters only to leakage
STEPS_PER_PICOJOULE = 10**6
MULTIPLIER_ENDING = "_mac"
IDLE_CYCLES = range(16, 80)  # after the host's last access

PARTS = ["logic", "macs", "clock", "rams", "leakage"]
LOGIC, MACS, CLOCKS, RAMS, EDGES = range(5)  # each unit's meters; leakage needs none


@dataclass
class Measurement:
    name: str
    cycles: int
    measured_cycles: int  # if fewer, the figures are scaled up from a window
    picojoules: dict[str, dict[str, float]]  # by unit and part
    edges: dict[str, float]  # the rising ones that reach each unit's flip-flops
    flip_flops: dict[str, int]
    report: Json

    def energy(self, unit: str | None = None, part: str | None = None) -> float:
        return sum(
            value
            for name, parts in self.picojoules.items()
            for kind, value in parts.items()
            if unit in (None, name) and part in (None, kind)
        )

    def gated_share(self) -> float:
        return 1 - sum(self.edges.values()) / (sum(self.flip_flops.values()) * self.cycles)


def meters_of(netlist: Netlist, macros: list[Macro]) -> Meters:
    names, units = netlist.units()
    energy, is_clock = toggle_picojoules(netlist), netlist.clocks()
    in_mac = np.array([one.source.name.endswith(MULTIPLIER_ENDING) for one in netlist.instances])
    meters = units * len(PARTS) + np.where(in_mac[netlist.owners], MACS, LOGIC)

    def steps(picojoules: float) -> int:
        return round(picojoules * STEPS_PER_PICOJOULE)

    # A clock rises and falls in each cycle in which it is 1.
    taps = [
        (net, 1, units[net] * len(PARTS) + CLOCKS, steps(2 * energy[net]))
        for net in np.flatnonzero(is_clock & (energy > 0))
    ]
    flip_flops = netlist.having(Role.FLIP_FLOP)
    pairs = np.stack([netlist.fanins[flip_flops, 0], units[flip_flops]], axis=1)
    for (net, unit), count in zip(*np.unique(pairs, axis=0, return_counts=True), strict=True):
        taps.append((net, 1, unit * len(PARTS) + EDGES, count))
    for ram in netlist.rams:
        if tiles := tiling(ram, macros):
            (clock,), (read,), (write,) = (ram.pins[pin] for pin in (CLOCK, "read_i", "write_i"))
            meter, macro = units[clock] * len(PARTS) + RAMS, tiles.macro
            taps.append((clock, read, meter, steps(tiles.columns * macro.read_picojoules)))
            taps.append((clock, write, meter, steps(tiles.columns * macro.write_picojoules)))
            energy[ram.pins["write_data_i"]] = tiles.rows * macro.data_picojoules
            meters[ram.pins["write_data_i"]] = meter
    weights = np.where(is_clock, 0, np.rint(energy * STEPS_PER_PICOJOULE)).astype(np.int32)
    table = np.array(taps, np.int64).reshape(-1, 4)
    return Meters(len(names) * len(PARTS), weights, meters.astype(np.int32), table)


def leakage_watts(netlist: Netlist, macros: list[Macro]) -> list[float]:
    """Of each unit."""
    names, units = netlist.units()
    cells = netlist.library.each("cell_leakage_power") * netlist.library.units.leakage_watts
    watts = np.bincount(units, cells[netlist.kinds], len(names)).astype(float)
    for ram in netlist.rams:
        if tiles := tiling(ram, macros):
            watts[units[ram.pins[CLOCK]]] += tiles.count * tiles.macro.leakage_watts
    return list(map(float, watts))


def idle_after(recording: Recording) -> Recording:
    window = range(len(recording.bits) + IDLE_CYCLES.start, len(recording.bits) + IDLE_CYCLES.stop)
    return Recording({"name": "idle", "golden": {"cycles": len(window)}}, recording.bits, window)


def sampled(recording: Recording) -> Recording:
    """Of a job that outlasts its recording, the later half: the first is filling the buffers."""
    start, stop = recording.window.start, len(recording.bits)
    if recording.window.stop <= stop:
        return recording
    return replace(recording, window=range((start + stop) // 2, stop))


def measure(bench: Bench, macros: list[Macro], recordings: list[Recording]) -> list[Measurement]:
    netlist = bench.netlist
    names, units = netlist.units()
    counts = np.bincount(units[netlist.having(Role.FLIP_FLOP)], minlength=len(names)).tolist()
    leakage = leakage_watts(netlist, macros)
    readings = bench.replay(recordings, meters_of(netlist, macros))
    measurements = []
    for recording, reading in zip(recordings, readings, strict=True):
        cycles = recording.report["golden"]["cycles"]
        rows = (reading.reshape(len(names), -1) * cycles / len(recording.window)).tolist()
        picojoules = {
            name: dict(
                zip(PARTS, (sum_ / STEPS_PER_PICOJOULE for sum_ in row[:EDGES]), strict=False)
            )
            | {"leakage": watts * cycles * PERIOD_NS * 1e3}
            for name, row, watts in zip(names, rows, leakage, strict=True)
        }
        edges = {name: row[EDGES] for name, row in zip(names, rows, strict=True)}
        flip_flops = dict(zip(names, counts, strict=True))
        report, window = recording.report, len(recording.window)
        measurements.append(
            Measurement(report["name"], cycles, window, picojoules, edges, flip_flops, report)
        )
    return measurements
