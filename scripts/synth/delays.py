"""Times a whole netlist in seconds, from the library's tables. Clocks and inputs are ideal."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from synth.library import MOST_PINS, Library, Role, output_pin, pin_of, text_of
from synth.netlist import Netlist, Nets, by_level
from synth.tables import (
    Reals,
    axes_of,
    between,
    interpolate,
    is_load,
    pin_capacitance,
    wire_capacitances,
)

EDGES = ["rise", "fall"]
TURNS = {"positive_unate": [0], "negative_unate": [1]}  # whether an arc inverts; or else both
NEVER = -1e9


@dataclass
class Timing:
    """Times are in ns."""

    ends: Nets  # the nodes at which paths end
    end_nets: Nets  # their inputs
    end_delays: Reals  # with the setup time
    arrivals: Reals  # for each node, as the rest: of its later edge
    slews: Reals
    loads: Reals
    leads: NDArray[np.float32]  # by how much each pin could be later and not delay the cell
    levels: list[Nets]

    def longest_through(self, netlist: Netlist) -> Reals:
        """For each node, the longest path that it lies on."""
        longest = np.full(len(self.arrivals), NEVER)
        np.maximum.at(longest, self.end_nets, self.end_delays)
        for nodes in reversed(self.levels):
            delays = longest[nodes, None] - self.leads[nodes]
            np.maximum.at(longest, netlist.fanins[nodes].ravel(), delays.ravel())
        return longest

    def traced(self, netlist: Netlist, nets: Nets) -> Nets:
        """A row for each net: the nodes of its longest path, backwards. The first one repeats."""
        is_logic, steps = netlist.having(Role.LOGIC), [nets]
        while is_logic[nets].any():
            latest = netlist.fanins[nets, self.leads[nets].argmin(axis=1)]
            steps.append(nets := np.where(is_logic[nets], latest, nets))
        return np.stack(steps, axis=1)


class Timer:
    """Holds all tables on one grid, which has the points of each, so that nothing is lost."""

    def __init__(self, library: Library) -> None:
        self.library = library
        arcs = [
            (index, kind.pins.index(pin), arc)
            for index, kind in enumerate(library.kinds)
            if kind.role in (Role.LOGIC, Role.FLIP_FLOP)
            for arc in output_pin(kind).get_groups("timing")
            if (pin := text_of(arc["related_pin"])) in kind.pins
        ]
        axes = [one for *_, arc in arcs for table in arc.groups for one in axes_of(table, library)]
        self.load_points, self.slew_points = (
            np.unique(np.concatenate([[0, 1], *(p for v, p in axes if is_load(v) == wanted)]))
            for wanted in (True, False)
        )
        loads, slews = (a.ravel() for a in np.meshgrid(self.load_points, self.slew_points))
        # By kind and pin, the input's edge, and the output's: a delay and a slew at each point.
        shape = len(library.kinds) * MOST_PINS, 2, 2
        self.grids = np.full((*shape, len(loads), 2), NEVER, np.float32)
        for (index, pin, arc), (edge, name) in product(arcs, enumerate(EDGES)):
            tables = arc.get_groups(f"cell_{name}") + arc.get_groups(f"{name}_transition")
            if len(tables) == 2:
                values = np.stack([interpolate(one, library, loads, slews) for one in tables], 1)
                for turn in TURNS.get(text_of(arc.get("timing_sense")), [0, 1]):
                    grid = self.grids[index * MOST_PINS + pin, edge ^ turn, edge]
                    np.maximum(grid, values, out=grid)
        self.has_arc = self.grids[..., 0, 0] > NEVER
        self.capacitances = np.zeros((2, len(library.kinds), MOST_PINS))
        for (index, kind), (edge, name) in product(enumerate(library.kinds), enumerate(EDGES)):
            for place, pin in enumerate(pin_of(kind.cell, pin) for pin in kind.pins):
                self.capacitances[edge, index, place] = pin_capacitance(pin, name)

    def arc(self, pins: Nets, into: int, out: int, loads: Reals, slews: Reals) -> Reals:
        """A row for each: the delay and the slew."""
        (column, x), (row, y) = between(self.load_points, loads), between(self.slew_points, slews)
        width, grids = len(self.load_points), self.grids.reshape(-1, 2)
        first = (pins.astype(np.int64) * 4 + 2 * into + out) * self.grids.shape[3]
        first += row * width + column
        a, b, c, d = (grids.take(first + step, axis=0) for step in (0, 1, width, width + 1))
        low, high = a + (b - a) * x[:, None], c + (d - c) * x[:, None]
        return np.asarray(low + (high - low) * y[:, None], np.float64)

    def setup_times(self, kinds: NDArray[np.int16], edge: int, slews: Reals) -> Reals:
        times = np.zeros(len(kinds))
        for index in np.unique(kinds).tolist():
            kind, chosen = self.library.kinds[index], kinds == index
            for arc in pin_of(kind.cell, kind.pins[1]).get_groups("timing") if kind.cell else []:
                if text_of(arc.get("timing_type")) == "setup_rising":
                    for table in arc.get_groups(f"{EDGES[edge]}_constraint"):
                        clock = np.zeros(chosen.sum())
                        times[chosen] = interpolate(table, self.library, clock, slews[chosen])
        return times

    def time(self, netlist: Netlist, read_delay: float) -> Timing:
        """A RAM gives its data `read_delay` after the clock."""
        kinds, fanins, count = netlist.kinds, netlist.fanins, len(netlist.kinds)
        scale = self.library.units.nanoseconds
        wires = wire_capacitances(self.library, np.bincount(fanins.ravel(), minlength=count))
        loads = [
            wires + np.bincount(fanins.ravel(), pins[kinds].ravel(), count)
            for pins in self.capacitances
        ]
        arrivals, slews = np.full((2, count), NEVER), np.zeros((2, count))
        arrivals[:, netlist.having(Role.SOURCE)] = 0
        for data in (ram.pins["read_data_o"] for ram in netlist.rams):
            arrivals[:, data], slews[:, data] = read_delay / scale, read_delay / scale / 10
        states = np.flatnonzero(netlist.having(Role.FLIP_FLOP))
        for edge in range(2):
            pins, into = kinds[states].astype(np.int32) * MOST_PINS, 0
            if len(states) and not self.has_arc[pins[0], into, edge]:
                into = 1
            found = self.arc(pins, into, edge, loads[edge][states], np.zeros(len(states)))
            arrivals[edge, states], slews[edge, states] = found.T

        is_clock = netlist.clocks()
        is_logic = netlist.having(Role.LOGIC) & ~is_clock
        levels = [nodes[is_logic[nodes]] for nodes in by_level(netlist)]
        leads = np.full(fanins.shape, -NEVER, np.float32)
        for nodes in levels:
            rows, places = np.nonzero(fanins[nodes] > 1)
            cells = nodes[rows]
            pins, nets = kinds[cells].astype(np.int32) * MOST_PINS + places, fanins[cells, places]
            through = np.full((2, len(cells)), NEVER)
            for into, out in product(range(2), repeat=2):
                live = np.flatnonzero(self.has_arc[pins, into, out])
                cell, net = cells[live], nets[live]
                delay, slew = self.arc(pins[live], into, out, loads[out][cell], slews[into, net]).T
                through[out, live] = np.maximum(through[out, live], arrivals[into, net] + delay)
                np.maximum.at(slews[out], cell, slew)
            for out in range(2):
                np.maximum.at(arrivals[out], cells, through[out])
            leads[cells, places] = (arrivals[:, cells] - through).min(axis=0) * scale

        ends = np.flatnonzero(netlist.having(Role.SINK, Role.FLIP_FLOP, Role.GATE, Role.GATE_PART))
        nets = fanins[ends, np.where(netlist.having(Role.SINK)[ends], 0, 1)]
        is_timed = (arrivals[0, nets] >= 0) & ~is_clock[nets]
        ends, nets = ends[is_timed].astype(np.int32), nets[is_timed]
        delays = np.maximum(
            *(arrivals[e, nets] + self.setup_times(kinds[ends], e, slews[e, nets]) for e in (0, 1))
        )
        times = delays * scale, arrivals.max(axis=0) * scale, slews.max(axis=0) * scale
        return Timing(ends, nets, *times, np.maximum(*loads), leads, levels)
