"""Buffers the nets that load many cells, the clocks too, and the slow nets of long paths."""

import numpy as np
from numpy.typing import NDArray

from synth.library import MOST_PINS
from synth.netlist import Netlist

MOST_LOADS = 14  # of any cell but a buffer
BUFFER_LOADS = 24


def add_buffers(netlist: Netlist, is_chosen: NDArray[np.bool_]) -> None:
    """A buffer drives neighbours in the hierarchy, and belongs to the first one's instance."""
    pins = netlist.fanins.reshape(-1)
    loads = np.flatnonzero(is_chosen[pins] & (pins > 1))
    loads = loads[np.lexsort((netlist.owners[loads // MOST_PINS], pins[loads]))]
    nets = pins[loads]
    is_first = (np.arange(len(nets)) - np.searchsorted(nets, nets)) % BUFFER_LOADS == 0
    fanins = np.zeros((is_first.sum(), MOST_PINS), np.int32)
    fanins[:, 0] = nets[is_first]
    pins[loads] = len(netlist.kinds) + np.cumsum(is_first) - 1
    buffers = np.full(len(fanins), netlist.library.strong_buffer(), np.int16)
    netlist.fanins = np.concatenate([netlist.fanins, fanins])
    netlist.kinds = np.concatenate([netlist.kinds, buffers])
    netlist.owners = np.concatenate([netlist.owners, netlist.owners[loads[is_first] // MOST_PINS]])


def repair_fanout(netlist: Netlist) -> None:
    buffer = netlist.library.strong_buffer()
    while True:
        loads = np.bincount(netlist.fanins.ravel(), minlength=len(netlist.kinds))
        is_heavy = loads > np.where(netlist.kinds == buffer, BUFFER_LOADS, MOST_LOADS)
        if not is_heavy[2:].any():
            return
        add_buffers(netlist, is_heavy)
