"""Finds a small netlist whose paths keep a limit: it spends area only where they are too long."""

from collections import Counter

import numpy as np

from synth.delays import Timing
from synth.elaborate import Source
from synth.fanout import add_buffers
from synth.library import MOST_PINS, Role
from synth.mapping import EFFORTS, Mapper
from synth.netlist import Netlist

RAM_READ_SHARE = 1 / 6  # of the limit: assumed, so that the limit judges the logic alone
AIM = 0.99  # of the limit, so that OpenSTA, whose slews differ a little, passes it too
LEAST_SHARE = 0.1  # of a path, that a module must take to be worth speeding up
MOST_TRACED = 4000


def buffer_slow_nets(mapper: Mapper, netlist: Netlist, timing: Timing, limit: float) -> None:
    """Those on a path that is too long, if their slew is over twice a buffer's delay."""
    nets = np.flatnonzero(timing.longest_through(netlist) > limit)
    nets = nets[netlist.having(Role.LOGIC, Role.FLIP_FLOP)[nets]]
    pins = np.full(len(nets), netlist.library.strong_buffer() * MOST_PINS, np.int32)
    delays = mapper.timer.arc(pins, 0, 0, timing.loads[nets], np.zeros(len(nets)))[:, 0]
    is_slow = np.zeros(len(netlist.kinds), np.bool_)
    is_slow[nets] = timing.slews[nets] > 2 * delays * netlist.library.units.nanoseconds
    add_buffers(
        netlist, is_slow & (np.bincount(netlist.fanins.ravel(), minlength=len(is_slow)) > 2)
    )


def culprits(
    netlist: Netlist, timing: Timing, limit: float, efforts: Counter[Source]
) -> set[Source]:
    """A module of each path that is too long: much of its delay, and little of the area."""
    sources = list(dict.fromkeys(instance.source for instance in netlist.instances))
    places = np.array([sources.index(instance.source) for instance in netlist.instances])
    modules = places[netlist.owners]
    areas = netlist.library.each("area")[netlist.kinds] * netlist.having(Role.LOGIC)
    costs = np.sqrt(1 + np.bincount(modules, areas, len(sources)))
    can_rise = np.array([efforts[source] + 1 < len(EFFORTS) for source in sources])

    late = np.flatnonzero(timing.end_delays > limit)
    late = late[np.argsort(-timing.end_delays[late])][:: 1 + len(late) // MOST_TRACED]
    chosen: set[int] = set()
    for path in timing.traced(netlist, timing.end_nets[late]):
        delays = np.bincount(modules[path[:-1]], -np.diff(timing.arrivals[path]), len(sources))
        gains = delays / costs * (can_rise & (delays > LEAST_SHARE * limit))
        if gains.any() and not any(gains[module] for module in chosen):
            chosen.add(int(gains.argmax()))
    return {sources[module] for module in chosen}


def close_timing(mapper: Mapper, top: Source, limit: float) -> tuple[Netlist, Timing]:
    """The limit is in ns. If it cannot be kept, the result has paths that are longer."""
    efforts, aim = Counter[Source](), AIM * limit
    while True:
        netlist = mapper.netlist(top, efforts)
        timing = mapper.timer.time(netlist, RAM_READ_SHARE * limit)
        if (timing.end_delays > aim).any():
            buffer_slow_nets(mapper, netlist, timing, aim)
            timing = mapper.timer.time(netlist, RAM_READ_SHARE * limit)
        if not (slow := culprits(netlist, timing, aim, efforts)):
            return netlist, timing
        efforts.update(slow)
