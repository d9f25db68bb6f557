"""Runs a netlist from a random state, in 64 lanes at once. Cells follow their Liberty functions."""

import ctypes
import os
import shlex
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from liberty.boolean_functions import parse_boolean_function
from numpy.typing import NDArray

from synth.library import Kind, Role, output_pin, text_of
from synth.netlist import CLOCK, Netlist, Nets, by_level
from synth.tools import run

LANES = 64
LONGEST_RUN = 1024  # as in simulate.c
ALL = np.uint64(2**LANES - 1)
OPERATORS = {"And": " & ", "Or": " | ", "Xor": " ^ "}
CONSTANTS = {"False": "(lanes)0", "True": "~(lanes)0"}

Words = NDArray[np.uint64]


@dataclass
class Meters:
    """What to count. A meter is a number, and sums whole weights."""

    count: int
    toggle_weights: Nets  # for each node
    toggle_meters: Nets
    taps: NDArray[np.int64]  # rows of two nets, a meter, and its weight when both are 1


def expression(kind: Kind) -> tuple[int, str]:
    """How many inputs the C has, and the C. Everything on a clock passes its edges on."""

    def in_c(term: Any) -> str:  # noqa: ANN401
        if term.is_Symbol:
            return f"IN({kind.pins.index(term.name)})"
        if term.is_Not:
            return f"~{in_c(term.args[0])}"
        if not term.args:
            return CONSTANTS[str(term)]
        return f"({OPERATORS[type(term).__name__].join(map(in_c, term.args))})"

    if kind.role == Role.LOGIC:
        return len(kind.pins), in_c(parse_boolean_function(text_of(output_pin(kind)["function"])))
    if kind.role == Role.GATE:
        return 2, "IN(0) & IN(1)"
    pins = max(len(kind.pins), 1)
    return pins, f"IN({pins - 1})"


def levels(netlist: Netlist) -> Nets:
    """A cell's is above those of its inputs. Flip-flops and sources have 0."""
    found = np.zeros(len(netlist.kinds), np.int32)
    for level, nodes in enumerate(by_level(netlist), 1):
        found[nodes] = level
    return found


def compile_step(functions: dict[int, tuple[int, str]]) -> ctypes.CDLL:
    table = " ".join(f"X({kind}, {pins}, {text})" for kind, (pins, text) in functions.items())
    compiler = shlex.split(os.environ.get("CC", "cc"))
    source = Path(__file__).with_suffix(".c")
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-O3", "-shared", "-fPIC", f"-DFUNCTIONS={table}"]
        run([*compiler, *flags, str(source), "-o", "step.so"], Path(folder))
        return ctypes.CDLL(f"{folder}/step.so")


class Simulator:
    def __init__(self, netlist: Netlist, meters: Meters | None = None) -> None:
        count = len(netlist.kinds)
        none = np.zeros(count, np.int32)
        meters = meters or Meters(1, none, none, np.zeros((0, 4), np.int64))
        keys = levels(netlist).astype(np.int64) * len(netlist.library.kinds) + netlist.kinds
        order = np.argsort(keys, kind="stable")
        self.places = np.empty(count, np.int32)
        self.places[order] = np.arange(count)
        kinds, fanins = netlist.kinds[order], self.places[netlist.fanins[order]]
        first_flip_flop = int(netlist.having(Role.CONSTANT, Role.SOURCE).sum())
        first_logic = first_flip_flop + int(netlist.having(Role.FLIP_FLOP).sum())

        used = np.unique(kinds[first_logic:]).tolist()
        functions = {kind: expression(netlist.library.kinds[kind]) for kind in used}
        self.code = compile_step(functions)
        changes = np.flatnonzero(np.diff(keys[order][first_logic:])) + first_logic + 1
        program = []
        for start, end in pairwise([first_logic, *changes.tolist(), count]):
            for first in range(start, end, LONGEST_RUN):
                rows = fanins[first : min(first + LONGEST_RUN, end), : functions[kinds[first]][0]]
                program += [np.array([kinds[first], len(rows)], np.int32), rows.ravel()]

        rams, ram_pins, word_count = self.ram_tables(netlist)
        random = np.random.default_rng(1)
        self.values = np.zeros(count, np.uint64)
        self.next = random.integers(0, ALL, first_logic, np.uint64)
        self.next[:2] = 0, ALL
        self.next[self.places[netlist.inputs.get(CLOCK, [])]] = ALL
        self.sums = np.zeros((meters.count, LANES // 8, 256), np.int64)
        taps = meters.taps.copy()
        taps[:, :2] = self.places[taps[:, :2]]
        # As in simulate.c's `machine`.
        self.tables: list[NDArray[Any]] = [
            self.values,
            self.next,
            random.integers(0, ALL, word_count, np.uint64),
            np.concatenate(program),
            np.ascontiguousarray(fanins[first_flip_flop:first_logic, :2]),
            np.array(ram_pins, np.int32),
            np.array(rams, np.int64),
            meters.toggle_weights[order],
            meters.toggle_meters[order],
            taps,
            self.sums,
        ]
        sizes = [first_flip_flop, first_logic, count, len(rams), len(taps)]
        self.machine = np.array([table.ctypes.data for table in self.tables] + sizes, np.uint64)

    def ram_tables(self, netlist: Netlist) -> tuple[list[list[int]], list[int], int]:
        rams, pins, words = [], list[int](), 0
        for ram in netlist.rams:
            names = [CLOCK]
            for way, data in [("read", "data_o"), ("write", "data_i")]:
                address = f"{way}_address_i" if f"{way}_address_i" in ram.pins else "address_i"
                names += [f"{way}_i", address, f"{way}_{data}"]
            address_bits = len(ram.pins[names[2]])
            rams.append([ram.width, address_bits, words])
            for name in names:
                rams[-1].append(len(pins))
                pins += self.places[ram.pins[name]].tolist()
            words += ram.width << address_bits
        return rams, pins, words

    def step(self, inputs: Nets, words: Words, counted: int = 0) -> None:
        """One cycle, in which the meters follow the `counted` lanes."""
        self.next[self.places[inputs]] = words
        self.code.step(ctypes.c_void_p(self.machine.ctypes.data), ctypes.c_uint64(counted))

    def read(self, nets: Nets) -> Words:
        """In the cycle that was stepped last."""
        return self.values[self.places[nets]]

    def readings(self) -> NDArray[np.int64]:
        """For each lane and meter."""
        bits = np.arange(256)[:, None] >> np.arange(8) & 1
        return np.asarray((self.sums @ bits).reshape(-1, LANES).T)
