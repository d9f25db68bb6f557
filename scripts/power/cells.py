"""What a toggle of each net costs, from the library's tables."""

import numpy as np

from synth.library import Group, Library, number, output_pin, pin_of, text_of
from synth.netlist import Netlist
from synth.tables import Reals, look_up

IDEAL_SLEW = 0.1  # ns: of ports and clocks, and at a cell's inputs when its own slew is looked up
POWER_TABLES = ["rise_power", "fall_power"]
SLEW_TABLES = ["rise_transition", "fall_transition"]


def mean(
    arcs: list[Group], kinds: list[str], library: Library, loads: Reals, slews: Reals
) -> Reals:
    tables = [table for arc in arcs for table in arc.groups if table.group_name in kinds]
    total = sum((look_up(table, library, loads, slews) for table in tables), np.zeros(len(loads)))
    return total / max(len(tables), 1)


def power_arcs(pin: Group, ties: dict[str, int]) -> list[Group]:
    """Those of pins that move. One that holds in any state replaces those for single states."""
    arcs = [
        arc for arc in pin.get_groups("internal_power") if text_of(arc["related_pin"]) not in ties
    ]
    general = {text_of(arc["related_pin"]) for arc in arcs if "when" not in arc}
    return [arc for arc in arcs if "when" not in arc or text_of(arc["related_pin"]) not in general]


def toggle_picojoules(netlist: Netlist) -> Reals:
    """Half of CV^2 for the pins on a net, and the internal energy of its driver and its loads."""
    library, count = netlist.library, len(netlist.kinds)
    cells = [
        (kind, nodes)
        for index, kind in enumerate(library.kinds)
        if kind.cell and len(nodes := np.flatnonzero(netlist.kinds == index))
    ]
    loads = np.zeros(count)
    for kind, nodes in cells:
        for place, pin in enumerate(kind.pins):
            pins = np.bincount(netlist.fanins[nodes, place], minlength=count)
            loads += pins * number(pin_of(kind.cell, pin), "capacitance")

    ideal = IDEAL_SLEW / library.units.nanoseconds
    slews = np.full(count, ideal)
    for kind, nodes in cells:
        arcs = output_pin(kind).get_groups("timing")
        slews[nodes] = mean(arcs, SLEW_TABLES, library, loads[nodes], slews[nodes])
    slews[netlist.clocks()] = ideal

    energy = loads * library.units.volts**2 / 2
    for kind, nodes in cells:
        inputs = netlist.fanins[nodes, : max(len(kind.pins), 1)]
        arcs = power_arcs(output_pin(kind), kind.ties)
        energy[nodes] += mean(arcs, POWER_TABLES, library, loads[nodes], slews[inputs].mean(axis=1))
        for pin, nets in zip(kind.pins, inputs.T, strict=False):
            if arcs := power_arcs(pin_of(kind.cell, pin), {}):
                internal = mean(arcs, POWER_TABLES, library, loads[nets], slews[nets])
                energy += np.bincount(nets, internal, minlength=count)
    return energy * library.units.picofarads
