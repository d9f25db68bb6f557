"""Builds each RAM from the macros whose Liberty files lie beside the cell library."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from liberty.boolean_functions import parse_boolean_function

from synth.library import Group, Library, is_set, name_of, number, read_library, text_of, units_of
from synth.netlist import Ram

HAS_MEMORY = re.compile(rb"\bmemory\s*\(")
CORNER = ["nom_voltage", "nom_temperature", "nom_process"]


@dataclass(frozen=True)
class Macro:
    name: str
    width: int
    depth: int
    ports: int
    area: float
    leakage_watts: float
    read_picojoules: float
    write_picojoules: float
    data_picojoules: float  # for each toggle of a bit of the write data


@dataclass(frozen=True)
class Tiling:
    """Macros side by side make a word, and an access runs one such row."""

    macro: Macro
    columns: int
    rows: int

    @property
    def count(self) -> int:
        return self.columns * self.rows

    @property
    def area(self) -> float:
        return self.count * self.macro.area


def energy_when(pin: Group, high: tuple[str, ...]) -> float:
    """Of a rise and a fall, while only the control pins whose names end in `high` are high."""
    for power in pin.get_groups("internal_power"):
        when = parse_boolean_function(text_of(power.get("when", "1")))
        if when.subs({symbol: symbol.name.endswith(high) for symbol in when.free_symbols}):
            return sum(float(text_of(table["values"][0]).split(",")[0]) for table in power.groups)
    return 0


def read_macro(header: Group, cell: Group) -> Macro:
    """Energies are found by IHP's names of the enables: MEN for all, REN to read, WEN to write."""
    memory, units = cell.get_group("memory"), units_of(header)
    clocks = [pin for pin in cell.get_groups("pin") if is_set(pin, "clock")]
    clocks = [pin for pin in clocks if "BIST" not in name_of(pin)]
    data = next(bus for bus in cell.get_groups("bus") if bus.get_groups("memory_write"))
    pulse = number(data, "capacitance") * units.volts**2 + max(
        (energy_when(pin, ("MEN",)) for pin in data.get_groups("pin")), default=0
    )
    return Macro(
        name_of(cell),
        width=int(number(memory, "word_width")),
        depth=1 << int(number(memory, "address_width")),
        ports=len(clocks),
        area=number(cell, "area"),
        leakage_watts=number(cell, "cell_leakage_power") * units.leakage_watts,
        read_picojoules=energy_when(clocks[0], ("MEN", "REN")) * units.picofarads,
        write_picojoules=energy_when(clocks[0], ("MEN", "WEN")) * units.picofarads,
        data_picojoules=pulse / 2 * units.picofarads,
    )


def read_macros(library: Library, folder: Path | None = None) -> list[Macro]:
    """Those of the library's own voltage, temperature and process."""
    macros = []
    for path in sorted((folder or library.path.parent).glob("*.lib")):
        if HAS_MEMORY.search(path.read_bytes()):
            header = read_library(path)
            if all(number(header, key) == number(library.header, key) for key in CORNER):
                cells = [cell for cell in header.get_groups("cell") if cell.get_groups("memory")]
                macros += [read_macro(header, cell) for cell in cells]
    return macros


def smallest_tiling(ports: int, width: int, depth: int, macros: list[Macro]) -> Tiling | None:
    """Of one kind of macro."""
    choices = [
        Tiling(macro, -(-width // macro.width), -(-depth // macro.depth))
        for macro in macros
        if macro.ports >= ports
    ]
    return min(choices, key=lambda choice: choice.area, default=None)


def ports_among(pins: Iterable[str]) -> int:
    """A RAM needs one for each of its addresses."""
    return sum(pin.endswith("address_i") for pin in pins)


def tiling(ram: Ram, macros: list[Macro]) -> Tiling | None:
    return smallest_tiling(ports_among(ram.pins), ram.width, ram.depth, macros)
