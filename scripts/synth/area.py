"""What each unit of a netlist holds."""

from collections import defaultdict
from dataclasses import astuple, dataclass

import numpy as np

from synth.elaborate import Source
from synth.library import Role
from synth.macros import Macro, ports_among, smallest_tiling, tiling
from synth.netlist import CLOCK, UNIT_FOLDERS, Netlist, Nets, is_ram, unit_of

TOTAL = "total"


@dataclass
class Size:
    """Areas are in the library's unit."""

    area: float = 0  # of the cells
    cells: int = 0
    flip_flops: int = 0
    gated_flip_flops: int = 0
    clock_gates: int = 0
    ram_bits: int = 0
    ram_area: float = 0  # of the macros, if the library has any

    def __add__(self, other: "Size") -> "Size":
        return Size(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


def behind_gates(netlist: Netlist) -> np.typing.NDArray[np.bool_]:
    """The flip-flops whose clock does not come from the port through buffers alone."""
    flip_flops = netlist.having(Role.FLIP_FLOP)
    roots = netlist.fanins[:, 0] * flip_flops
    while (is_buffer := np.isin(netlist.kinds[roots], netlist.library.buffers)).any():
        roots[is_buffer] = netlist.fanins[roots[is_buffer], 0]
    return flip_flops & ~np.isin(roots, netlist.inputs.get(CLOCK, []))


def sizes_of(netlist: Netlist, macros: list[Macro], groups: Nets) -> list[Size]:
    """`groups` has a number for each instance."""
    count, members = groups.max() + 1, groups[netlist.owners]
    areas = np.bincount(members, netlist.library.each("area")[netlist.kinds], count)
    counted = [
        ~netlist.having(Role.CONSTANT, Role.SOURCE, Role.SINK),
        netlist.having(Role.FLIP_FLOP),
        behind_gates(netlist),
        netlist.having(Role.GATE),
    ]
    counts = [np.bincount(members[flags], minlength=count).tolist() for flags in counted]
    sizes = [Size(*row) for row in zip(areas.tolist(), *counts, strict=True)]
    for ram in netlist.rams:
        tiles, size = tiling(ram, macros), sizes[groups[ram.instance]]
        size.ram_bits += ram.width * ram.depth
        size.ram_area += tiles.area if tiles else 0
    return sizes


def sizes_by_unit(netlist: Netlist, macros: list[Macro]) -> dict[str, Size]:
    """With a total."""
    names = sorted({instance.unit for instance in netlist.instances})
    units = np.array([names.index(instance.unit) for instance in netlist.instances], np.int32)
    sizes = sizes_of(netlist, macros, units)
    return dict(zip(names, sizes, strict=True)) | {TOTAL: sum(sizes, Size())}


def ram_areas_by_unit(top: Source, macros: list[Macro]) -> dict[str, float]:
    """These follow from elaboration alone."""
    areas: dict[str, float] = defaultdict(float)

    def visit(source: Source, around: str) -> None:
        unit = unit_of(source, around)
        if is_ram(source):
            shape = ports_among(source.inputs), source.outputs["read_data_o"], source.words
            tiles = smallest_tiling(*shape, macros)
            areas[unit] += tiles.area if tiles else 0
        for _, child in source.children:
            visit(child, unit)

    visit(top, UNIT_FOLDERS[0])
    return dict(areas)
