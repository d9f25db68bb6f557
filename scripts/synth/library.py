"""What the flow needs to know of a Liberty cell library."""

import hashlib
from dataclasses import dataclass, field
from enum import IntEnum, auto
from pathlib import Path
from typing import Any

import numpy as np
from liberty.boolean_functions import parse_boolean_function
from liberty.parser import parse_liberty
from numpy.typing import NDArray

from synth.tools import BadInput

DEFAULT_LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
MOST_PINS = 6  # of the cells that ABC maps to
PREFIXES = {"f": 1e-15, "p": 1e-12, "n": 1e-9, "u": 1e-6, "m": 1e-3}

Group = Any  # of liberty-parser, which has no types


class Role(IntEnum):
    CONSTANT = auto()
    WIRE = auto()  # another name for its input, until the design is linked
    SOURCE = auto()  # a bit of an input port, or of a RAM's read data
    SINK = auto()  # a bit of an output port, or of a RAM's input
    LOGIC = auto()
    FLIP_FLOP = auto()  # the inputs of this and the next two are the clock, and then the data
    GATE = auto()
    GATE_PART = auto()  # where the library has no clock gate: the latch, and its clock's inverter


@dataclass
class Kind:
    """A cell as the netlist uses it. It drives one net."""

    role: Role
    cell: Group = None
    pins: tuple[str, ...] = ()
    output: str = ""
    ties: dict[str, int] = field(default_factory=dict)  # further inputs, held constant

    @property
    def name(self) -> str:
        return name_of(self.cell)


ZERO, ONE, WIRE, SOURCE, SINK = range(5)  # the first kinds of every library


def text_of(value: object) -> str:
    return str(value).strip('"')


def name_of(group: Group) -> str:
    return text_of(group.args[0])


def number(group: Group, attribute: str) -> float:
    return float(text_of(group.get(attribute, 0)))


def is_set(group: Group, attribute: str) -> bool:
    return text_of(group.get(attribute)).lower() == "true"


def pins(cell: Group, direction: str) -> list[Group]:
    return [pin for pin in cell.get_groups("pin") if text_of(pin.get("direction")) == direction]


def function(group: Group, attribute: str = "function") -> str:
    """With sympy's operators `~`, `&`, `|` and `^`, however the library writes it."""
    return str(parse_boolean_function(text_of(group[attribute]))) if attribute in group else ""


def read_library(path: Path) -> Group:
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    try:
        header = parse_liberty(text)
    except Exception as error:  # the parser's own have no common base
        raise BadInput(f"{path}: not a whole Liberty file: {error}") from error
    if header.group_name != "library" or not header.get_groups("cell"):
        raise BadInput(f"{path}: not a Liberty file: it needs a `library` group with cells")
    return header


@dataclass(frozen=True)
class Units:
    """What 1 stands for in a library's figures."""

    picofarads: float
    nanoseconds: float
    leakage_watts: float
    volts: float  # of the supply


def units_of(header: Group) -> Units:
    def scale(text: str) -> float:
        digits = text.rstrip("fpnumFsW")
        return float(digits) * PREFIXES.get(text[len(digits)], 1)

    capacitance = "".join(map(text_of, header.get("capacitive_load_unit", [1, "pf"])))
    return Units(
        scale(capacitance.lower()) / 1e-12,
        scale(text_of(header.get("time_unit", "1ns"))) / 1e-9,
        scale(text_of(header.get("leakage_power_unit", "1nW"))),
        number(header, "nom_voltage"),
    )


def as_logic(cell: Group) -> Kind | None:
    inputs, outputs = pins(cell, "input"), pins(cell, "output")
    stores = any(cell.get_groups(kind) for kind in ("ff", "latch", "statetable"))
    if stores or len(outputs) != 1 or len(inputs) > MOST_PINS:
        return None
    if "function" not in outputs[0] or "three_state" in outputs[0]:
        return None
    return Kind(Role.LOGIC, cell, tuple(map(name_of, inputs)), name_of(outputs[0]))


def as_storage(cell: Group, group: str, clock: str, data: str, role: Role) -> Kind | None:
    """A rising-edge flip-flop, or a latch that is open while high. Set and reset are tied off."""
    if len(cell.get_groups(group)) != 1:
        return None
    state = cell.get_group(group)
    used = function(state, clock), function(state, data)
    resets = [function(state, key) for key in ("clear", "preset") if key in state]
    ties = {reset.lstrip("~"): int(reset.startswith("~")) for reset in resets}
    outputs = [pin for pin in pins(cell, "output") if function(pin) == name_of(state)]
    if not outputs or {*used, *ties} != set(map(name_of, pins(cell, "input"))):
        return None
    return Kind(role, cell, used, name_of(outputs[0]), ties)


def as_clock_gate(cell: Group) -> Kind | None:
    if not text_of(cell.get("clock_gating_integrated_cell")).startswith("latch_posedge"):
        return None

    def marked(purpose: str) -> list[str]:
        mark = f"clock_gate_{purpose}_pin"
        return [name_of(pin) for pin in cell.get_groups("pin") if is_set(pin, mark)]

    used = (*marked("clock"), *marked("enable"))
    if len(used) != 2 or len(marked("out")) != 1:
        return None
    return Kind(Role.GATE, cell, used, marked("out")[0], dict.fromkeys(marked("test"), 0))


class Library:
    def __init__(self, path: Path = DEFAULT_LIBERTY) -> None:
        self.path, self.header = path.absolute(), read_library(path)
        self.name, self.units = name_of(self.header), units_of(self.header)
        self.digest = hashlib.sha256(path.read_bytes()).hexdigest()
        cells = sorted(self.header.get_groups("cell"), key=lambda cell: number(cell, "area"))
        usable = [cell for cell in cells if not is_set(cell, "dont_use")]

        self.kinds = [Kind(Role.CONSTANT), Kind(Role.CONSTANT)]
        self.kinds += [Kind(role) for role in (Role.WIRE, Role.SOURCE, Role.SINK)]
        self.logic = {kind.name: self.add(kind) for kind in map(as_logic, usable) if kind}
        self.buffers = self.with_function("buffer", "{0}")
        flip_flops = (
            as_storage(c, "ff", "clocked_on", "next_state", Role.FLIP_FLOP) for c in usable
        )
        self.flip_flop = self.add(self.first("rising-edge flip-flop", list(flip_flops)))

        # Libraries mark their gates `dont_use` to keep them out of logic.
        gate = next(filter(None, map(as_clock_gate, cells)), None)
        self.gate_parts: tuple[int, ...] = ()
        if not gate:
            latches = [as_storage(c, "latch", "enable", "data_in", Role.GATE_PART) for c in usable]
            inverter = self.kinds[self.with_function("inverter", "~{0}")[0]]
            self.gate_parts = (
                self.add(Kind(Role.GATE_PART, inverter.cell, inverter.pins, inverter.output)),
                self.add(self.first("clock gate, and no plain latch", latches)),
            )
            both = self.kinds[self.with_function("AND gate", "{0} & {1}")[0]]
            gate = Kind(Role.GATE, both.cell, both.pins, both.output)
        self.gate = self.add(gate)
        self.roles = np.array([kind.role for kind in self.kinds], np.int8)

    def add(self, kind: Kind) -> int:
        self.kinds.append(kind)
        return len(self.kinds) - 1

    def first(self, what: str, kinds: list[Kind | None]) -> Kind:
        for kind in filter(None, kinds):
            return kind
        raise BadInput(f"{self.path}: the library has no {what}")

    def with_function(self, what: str, pattern: str) -> list[int]:
        """Smallest first."""
        found = []
        for index in self.logic.values():
            kind = self.kinds[index]
            fits = len(kind.pins) == pattern.count("{")
            if fits and function(output_pin(kind)) == pattern.format(*sorted(kind.pins)):
                found.append(index)
        self.first(what, [self.kinds[index] for index in found])
        return found

    def strong_buffer(self) -> int:
        """The one that drives most, of those at most twice as large as the smallest."""
        areas = self.each("area")
        small = [index for index in self.buffers if areas[index] <= 2.01 * areas[self.buffers[0]]]
        return max(
            small, key=lambda index: number(output_pin(self.kinds[index]), "max_capacitance")
        )

    def each(self, attribute: str) -> NDArray[np.float64]:
        """For each kind."""
        return np.array([number(kind.cell, attribute) if kind.cell else 0 for kind in self.kinds])


def pin_of(cell: Group, name: str) -> Group:
    return next(pin for pin in cell.get_groups("pin") if name_of(pin) == name)


def output_pin(kind: Kind) -> Group:
    return pin_of(kind.cell, kind.output)
