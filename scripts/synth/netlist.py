"""Mapped modules, and the flat netlist that they are linked into.

There are millions of cells, so they are rows of arrays. Each such node drives one net, which has
the node's number. Nodes 0 and 1 are the constants, and an input that a node lacks is 0.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from synth.elaborate import Source
from synth.library import MOST_PINS, ONE, SINK, SOURCE, WIRE, ZERO, Library, Role
from synth.tools import DesignFault

Nets = NDArray[np.int32]
Pins = dict[str, Nets]

CLOCK = "clk_i"
CLOCK_GATE = "weft_clock_gate"
RAM_ENDING = "_ram"
PE_ENDING = "_pe"
UNIT_FOLDERS = ["control", "load", "buffer", "engine", "attention", "store"]  # the top's is first


@dataclass
class Module:
    """Its inputs, and its instances' outputs, are wires that linking connects."""

    kinds: NDArray[np.int16]
    fanins: Nets  # a row for each node
    ports: Pins
    instances: list[Pins]  # in the order of the source's children; empty if nothing reads one
    registers: dict[str, Nets]


@dataclass
class Instance:
    path: str  # each name is followed by a dot
    source: Source
    unit: str


@dataclass
class Ram:
    instance: int
    pins: Pins  # sinks, but for the read data
    depth: int

    @property
    def width(self) -> int:
        return len(self.pins["read_data_o"])


@dataclass
class Netlist:
    library: Library
    kinds: NDArray[np.int16]
    fanins: Nets
    owners: Nets  # each node's instance
    instances: list[Instance]
    inputs: Pins
    outputs: Pins
    rams: list[Ram] = field(default_factory=list)
    registers: list[tuple[str, Nets]] = field(default_factory=list)  # a removed bit is 0
    efforts: dict[Source, int] = field(default_factory=dict)  # of mapping, where not the first

    def having(self, *roles: Role) -> NDArray[np.bool_]:
        return np.isin(self.library.roles, roles)[self.kinds]

    def units(self) -> tuple[list[str], Nets]:
        """Their names, and each node's."""
        names = sorted({instance.unit for instance in self.instances})
        places = np.array([names.index(instance.unit) for instance in self.instances], np.int32)
        return names, places[self.owners]

    def clocks(self) -> NDArray[np.bool_]:
        """The clock's port, and what gates and buffers make of it."""
        is_clock = np.zeros(len(self.kinds), np.bool_)
        is_clock[self.inputs.get(CLOCK, [])] = True
        passes = [self.library.gate, *self.library.buffers, *self.library.gate_parts[:1], SINK]
        nodes = np.flatnonzero(np.isin(self.kinds, passes))
        while (reached := is_clock[self.fanins[nodes, 0]] & ~is_clock[nodes]).any():
            is_clock[nodes[reached]] = True
        return is_clock

    def written_gates(self) -> dict[str, int]:
        """The clock gates that the RTL itself instantiates, by their paths."""
        gates = np.flatnonzero(self.having(Role.GATE))
        owned = ((self.instances[self.owners[gate]], int(gate)) for gate in gates)
        return {owner.path: gate for owner, gate in owned if owner.source.name == CLOCK_GATE}


def is_ram(source: Source) -> bool:
    return source.name.endswith(RAM_ENDING)


def unit_of(source: Source, around: str) -> str:
    """A folder of rtl/, or the PEs. A module from elsewhere counts with the unit around it."""
    if around == "pe" or source.name.endswith(PE_ENDING):
        return "pe"
    return source.folder if source.folder in UNIT_FOLDERS else around


def flatten(top: Source, modules: dict[Source, Module], library: Library) -> Netlist:
    kinds = [np.array([ZERO, ONE], np.int16)]
    fanins, owners = [np.zeros((2, MOST_PINS), np.int32)], [np.zeros(2, np.int32)]
    instances: list[Instance] = []
    registers: list[tuple[str, Nets]] = []
    rams, joints = [], []
    count = 2

    def add(new_kinds: NDArray[np.int16], new_fanins: Nets, owner: int) -> None:
        nonlocal count
        kinds.append(new_kinds)
        fanins.append(new_fanins)
        owners.append(np.full(len(new_kinds), owner, np.int32))
        count += len(new_kinds)

    def ends(source: Source, owner: int, input_kind: int, output_kind: int) -> Pins:
        pins = {}
        for ports, kind in [(source.inputs, input_kind), (source.outputs, output_kind)]:
            for port, width in ports.items():
                pins[port] = np.arange(count, count + width, dtype=np.int32)
                add(np.full(width, kind, np.int16), np.zeros((width, MOST_PINS), np.int32), owner)
        return pins

    def join(source: Source, outside: Pins, inside: Pins) -> None:
        for port, nets in outside.items():
            joints.append((inside[port], nets) if port in source.inputs else (nets, inside[port]))

    def expand(source: Source, path: str, around: str) -> Pins:
        owner, unit = len(instances), unit_of(source, around)
        instances.append(Instance(path, source, unit))
        if is_ram(source):
            rams.append(Ram(owner, ends(source, owner, SINK, SOURCE), source.words))
            return rams[-1].pins
        module, first = modules[source], count - 2

        def moved(nets: Nets) -> Nets:
            return np.where(nets < 2, nets, nets + first)

        add(module.kinds[2:], moved(module.fanins[2:]), owner)
        registers.extend((path + name, moved(nets)) for name, nets in module.registers.items())
        for (name, child), pins in zip(source.children, module.instances, strict=True):
            if outside := {pin: moved(nets) for pin, nets in pins.items()}:
                join(child, outside, expand(child, f"{path}{name}.", unit))
        return {port: moved(nets) for port, nets in module.ports.items()}

    ports = ends(top, 0, SOURCE, SINK)
    join(top, ports, expand(top, "", UNIT_FOLDERS[0]))
    inputs, outputs = ({port: ports[port] for port in way} for way in (top.inputs, top.outputs))
    arrays = np.concatenate(kinds), np.concatenate(fanins), np.concatenate(owners)
    netlist = Netlist(library, *arrays, instances, inputs, outputs, rams, registers)
    for loads, drivers in joints:
        netlist.fanins[loads, 0] = drivers
    return netlist


def by_level(netlist: Netlist) -> list[Nets]:
    """Cells in groups, each after those of its inputs. Flip-flops and sources are in none."""
    is_start = netlist.having(Role.CONSTANT, Role.SOURCE, Role.FLIP_FLOP)
    loads, pins = np.nonzero(~is_start[netlist.fanins] & ~is_start[:, None])
    drivers = netlist.fanins[loads, pins]
    waits, fanouts = (np.bincount(one, minlength=len(is_start)) for one in (loads, drivers))
    loads, ends = loads[np.argsort(drivers, kind="stable")], np.cumsum(fanouts)
    levels, ready = [], np.flatnonzero(~is_start & (waits == 0))
    while len(ready):
        levels.append(ready.astype(np.int32))
        counts = fanouts[ready]
        places = np.repeat(ends[ready] - np.cumsum(counts), counts) + np.arange(counts.sum())
        reached, times = np.unique(loads[places], return_counts=True)
        waits[reached] -= times
        ready = reached[waits[reached] == 0]
    if waits.any():
        path = netlist.instances[netlist.owners[waits.argmax()]].path
        raise DesignFault(f"a loop of logic runs through or into {path[:-1] or 'the top'}")
    return levels


def remove_unused(netlist: Netlist) -> None:
    """Wires go, and so do cells that reach no output: a module is mapped for all its uses."""
    nodes = np.arange(len(netlist.kinds), dtype=np.int32)
    drivers = np.where(netlist.kinds == WIRE, netlist.fanins[:, 0], nodes)
    for _ in range(len(nodes).bit_length()):
        if not (netlist.kinds[drivers] == WIRE).any():
            break
        drivers = drivers[drivers]
    else:
        raise DesignFault("some ports are wired in a loop")

    used = netlist.having(Role.CONSTANT, Role.SOURCE, Role.SINK)
    newest = np.flatnonzero(used)
    while len(newest):
        wanted = drivers[netlist.fanins[newest]].ravel()
        newest = np.unique(wanted[~used[wanted]])
        used[newest] = True

    netlist.fanins = drivers[netlist.fanins]
    keep_only(netlist, used)


def keep_only(netlist: Netlist, kept: NDArray[np.bool_]) -> None:
    """Numbers the nodes anew. A pin whose driver goes is tied to 0."""
    numbers = np.where(kept, np.cumsum(kept) - 1, 0).astype(np.int32)

    def moved(pins: Pins) -> Pins:
        return {pin: numbers[nets] for pin, nets in pins.items()}

    netlist.fanins = numbers[netlist.fanins[kept]]
    netlist.kinds, netlist.owners = netlist.kinds[kept], netlist.owners[kept]
    netlist.inputs, netlist.outputs = moved(netlist.inputs), moved(netlist.outputs)
    netlist.rams = [replace(ram, pins=moved(ram.pins)) for ram in netlist.rams]
    netlist.registers = [(name, numbers[nets]) for name, nets in netlist.registers]
