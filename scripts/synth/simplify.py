"""What only the linked netlist shows: constants that cross ports, and cells that are repeated."""

import numpy as np

from synth.gates import BUFFER, Gates, Truth
from synth.library import MOST_PINS, WIRE, Role
from synth.netlist import Netlist, Nets, by_level, remove_unused

FREE = 2  # a pin that is neither 0 nor 1


def reduced(netlist: Netlist, gates: Gates, nodes: Nets, truth: Truth, pins: list[int]) -> None:
    """Gives cells that are left with this function of these pins a smaller one, if there is any."""
    for axis in reversed(range(truth.ndim)):
        if np.array_equal(truth.take(0, axis), truth.take(1, axis)):
            truth = np.asarray(truth.take(0, axis))
            del pins[axis]
    fanins = np.zeros((len(nodes), MOST_PINS), np.int32)
    if not pins or np.array_equal(truth, BUFFER):
        kind, fanins[:, 0] = WIRE, netlist.fanins[nodes, pins[0]] if pins else truth
    elif (cell := gates.smallest(truth)) and gates.areas[cell[0]] <= gates.areas[
        netlist.kinds[nodes[0]]
    ]:
        kind, order = cell
        fanins[:, : len(order)] = netlist.fanins[nodes][:, [pins[place] for place in order]]
    else:
        return
    netlist.kinds[nodes], netlist.fanins[nodes] = kind, fanins


def simplify_level(netlist: Netlist, gates: Gates, nodes: Nets, drivers: Nets) -> None:
    """Notes in `drivers` what stands for each cell that goes."""
    kinds, fanins = netlist.kinds, netlist.fanins
    fanins[nodes] = drivers[fanins[nodes]]
    widths = np.array([len(kind.pins) for kind in netlist.library.kinds])
    levels = np.where(np.arange(MOST_PINS) < widths[kinds[nodes], None], fanins[nodes], FREE)
    is_tied = (levels < FREE).any(axis=1)
    cases = np.column_stack([kinds[nodes], levels.clip(max=FREE)])[is_tied]
    for case in np.unique(cases, axis=0):
        kind, *tied = case[: 1 + widths[case[0]]].tolist()
        truth = gates.truths[kind][tuple(slice(None) if one == FREE else one for one in tied)]
        free = [pin for pin, one in enumerate(tied) if one == FREE]
        reduced(
            netlist, gates, nodes[is_tied][(cases == case).all(axis=1)], np.asarray(truth), free
        )

    inner = fanins[nodes, 0]
    undoes = (kinds[nodes] == gates.inverter) & (kinds[inner] == gates.inverter)
    kinds[nodes[undoes]], fanins[nodes[undoes], 0] = WIRE, fanins[inner[undoes], 0]

    rows = np.column_stack([kinds[nodes], fanins[nodes]]).astype(np.int32)
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel()
    _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
    drivers[nodes] = np.where(kinds[nodes] == WIRE, fanins[nodes, 0], nodes[firsts[copies]])


def simplify(netlist: Netlist, gates: Gates) -> None:
    """A flip-flop that only ever loads one value is that value, which it may also power up as."""
    is_logic = netlist.having(Role.LOGIC)
    levels = [nodes[is_logic[nodes]] for nodes in by_level(netlist)]
    drivers = np.arange(len(netlist.kinds), dtype=np.int32)
    is_news = np.ones(len(drivers), np.bool_)  # to its loads
    while is_news.any():
        for level in levels:
            if len(nodes := level[is_news[netlist.fanins[level]].any(axis=1)]):
                simplify_level(netlist, gates, nodes, drivers)
                is_news[nodes] |= drivers[nodes] != nodes
        netlist.fanins = drivers[netlist.fanins]
        levels = [nodes[drivers[nodes] == nodes] for nodes in levels]
        is_news = netlist.having(Role.FLIP_FLOP) & (netlist.fanins[:, 1] < FREE)
        netlist.kinds[is_news] = WIRE
        drivers[is_news] = netlist.fanins[is_news, 0] = netlist.fanins[is_news, 1]
    remove_unused(netlist)
