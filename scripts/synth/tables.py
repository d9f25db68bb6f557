"""Reads a Liberty file's tables of delay, slew and energy."""

import numpy as np
from numpy.typing import NDArray

from synth.library import Group, Library, name_of, number, pin_of, text_of

Reals = NDArray[np.float64]


def pin_capacitance(pin: Group, edge: str) -> float:
    """The most that it can be, for a `rise` or a `fall`."""
    if f"{edge}_capacitance_range" in pin:
        return float(text_of(pin[f"{edge}_capacitance_range"][-1]))
    return number(pin, f"{edge}_capacitance") or number(pin, "capacitance")


def wire_capacitances(library: Library, fanouts: NDArray[np.int64]) -> Reals:
    """By the library's default model of wires, if it has one."""
    for model in library.header.get_groups("wire_load"):
        if name_of(model) == text_of(library.header.get("default_wire_load")):
            counts, lengths = np.array(sorted(model.get_attributes("fanout_length")), float).T
            slope = number(model, "slope") * (fanouts - fanouts.clip(counts[0], counts[-1]))
            wires: Reals = (np.interp(fanouts, counts, lengths) + slope).clip(min=0)
            return wires * number(model, "capacitance")
    return np.zeros(len(fanouts))


def nominal_load(library: Library) -> float:
    """Three small buffers, and the wire to them."""
    buffer = library.kinds[library.buffers[0]]
    wire = float(wire_capacitances(library, np.array([3]))[0])
    return wire + 3 * pin_capacitance(pin_of(buffer.cell, buffer.pins[0]), "rise")


def axes_of(table: Group, library: Library) -> list[tuple[str, Reals]]:
    """Each one's variable, and its points."""
    if table.get_array("values").size == 1:
        return []
    template = next(g for g in library.header.groups if g.args and name_of(g) == name_of(table))
    return [
        (
            text_of(template[f"variable_{axis}"]),
            (table if f"index_{axis}" in table else template).get_array(f"index_{axis}").ravel(),
        )
        for axis in (1, 2)
        if f"variable_{axis}" in template
    ]


def is_load(variable: str) -> bool:
    """In a table of setup times, the clock's slew takes the place of the load."""
    return "capacitance" in variable or variable == "related_pin_transition"


def between(points: Reals, values: Reals) -> tuple[NDArray[np.int64], Reals]:
    """The place of the point below each value, and its share of the way to the next."""
    below = np.clip(np.searchsorted(points, values), 1, len(points) - 1) - 1
    return below, (values - points[below]) / (points[below + 1] - points[below])


def interpolate(table: Group, library: Library, loads: Reals, slews: Reals) -> Reals:
    """Beyond the table's ends it extrapolates, as timing analysers do."""
    values = table.get_array("values")
    if values.size == 1:
        return np.full(len(loads), values.item())
    corners: list[tuple[tuple[NDArray[np.int64], ...], Reals]] = [((), np.ones(len(loads)))]
    axes = axes_of(table, library)
    for variable, points in axes:
        below, share = between(points, loads if is_load(variable) else slews)
        corners = [
            ((*places, place), weight * part)
            for places, weight in corners
            for place, part in [(below, 1 - share), (below + 1, share)]
        ]
    grid = values if len(axes) == 2 else values.ravel()
    found: Reals = sum((grid[places] * weight for places, weight in corners), np.zeros(len(loads)))
    return found


def look_up(table: Group, library: Library, loads: Reals, slews: Reals) -> Reals:
    return interpolate(table, library, loads, slews).clip(min=0)
