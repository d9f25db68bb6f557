"""The functions of a library's logic cells, and the smallest cell for each."""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import permutations, product
from operator import and_, or_, xor
from typing import Any

import numpy as np
from liberty.boolean_functions import parse_boolean_function
from numpy.typing import NDArray

from synth.library import Kind, Library, output_pin, text_of
from synth.tables import look_up, nominal_load

Truth = NDArray[np.bool_]  # an axis for each input
Choice = tuple[int, tuple[int, ...]]  # a cell, and for each of its pins the input that it takes

OPERATORS = {"And": and_, "Or": or_, "Xor": xor}
BUFFER = np.array([False, True])
SELECTOR = "inverting_selector"  # an and-or-invert, and an inverter that its like will share
SELECTOR_PINS = ("LOW", "HIGH", "SELECT")
NOMINAL_SLEW = 0.1  # ns
PIN_AREA = 0.1  # of an inverter's: a pin's share of the buffers that it will need


def truth_of(kind: Kind) -> Truth:
    values = np.indices([2] * len(kind.pins)).astype(np.bool_)

    def value(term: Any) -> Any:  # noqa: ANN401
        if term.is_Symbol:
            return values[kind.pins.index(term.name)]
        if term.is_Not:
            return ~value(term.args[0])
        if not term.args:
            return np.full(values.shape[1:], bool(term))
        return reduce(OPERATORS[type(term).__name__], map(value, term.args))

    return np.asarray(value(parse_boolean_function(text_of(output_pin(kind)["function"]))))


class Gates:
    def __init__(self, library: Library) -> None:
        self.library, self.areas = library, library.each("area")
        self.truths = {index: truth_of(library.kinds[index]) for index in library.logic.values()}
        self.by_truth: dict[bytes, Choice] = {}
        for index, truth in self.truths.items():  # smallest first
            for order in permutations(range(truth.ndim)):
                self.by_truth.setdefault(
                    truth.transpose(np.argsort(order)).tobytes(), (index, order)
                )
        self.inverter = library.with_function("inverter", "~{0}")[0]
        a, b, c, d = np.indices([2] * 4).astype(np.bool_)
        self.and_or_invert = self.smallest(~(a & b | c & d))

    def smallest(self, truth: Truth) -> Choice | None:
        return self.by_truth.get(truth.tobytes())

    @cached_property
    def shortcuts(self) -> dict[tuple[int, int], Choice]:
        """For an XOR and a simpler cell of its inputs: a smaller cell of those and that one."""
        pairs = {index: truth for index, truth in self.truths.items() if truth.ndim == 2}
        xors = {index for index, truth in pairs.items() if truth.sum() == 2}
        a, b = np.indices([2, 2])
        found: dict[tuple[int, int], Choice] = {}
        for key, cell in self.by_truth.items():  # smallest first
            if len(cell[1]) == 3:
                truth = np.frombuffer(key, np.bool_).reshape(2, 2, 2)
                for wanted, given in product(xors, pairs.keys() - xors):
                    fits = np.array_equal(truth[a, b, 1 * pairs[given]], pairs[wanted])
                    if fits and self.areas[cell[0]] < self.areas[wanted]:
                        found.setdefault((wanted, given), cell)
        return found

    def genlib_lines(self) -> Iterator[str]:
        """For ABC: one cell for each function, with its delay under a typical load."""
        library, inverter = self.library, self.areas[self.inverter]
        load, slew = np.array([[nominal_load(library)], [NOMINAL_SLEW / library.units.nanoseconds]])

        def line(name: str, like: int, area: float, pins: tuple[str, ...], truth: Truth) -> str:
            kind = library.kinds[like]
            delays = {
                pin: 100
                * library.units.nanoseconds
                * np.mean(
                    [
                        look_up(table, library, load, slew)
                        for arc in output_pin(kind).get_groups("timing")
                        for table in arc.get_groups("cell_rise") + arc.get_groups("cell_fall")
                        if pin == text_of(arc["related_pin"]) or pin not in kind.pins
                    ]
                )
                for pin in pins
            }
            terms = (
                "*".join("!"[value:] + pin for pin, value in zip(pins, row, strict=True))
                for row in np.argwhere(truth)
            )
            area = 10 * (area / inverter + PIN_AREA * len(kind.pins))
            timing = " ".join(
                f"PIN {pin} UNKNOWN 1 999 {delay:.1f} 0 {delay:.1f} 0"
                for pin, delay in delays.items()
            )
            return f"GATE {name} {area:.2f} {kind.output}={'+'.join(terms)}; {timing}"

        yield "GATE _const0_ 0 z=CONST0;\nGATE _const1_ 0 z=CONST1;"
        for index in sorted({index for index, _ in self.by_truth.values()}):
            if (kind := library.kinds[index]).pins:
                yield line(kind.name, index, self.areas[index], kind.pins, self.truths[index])
        if self.and_or_invert:
            index = self.and_or_invert[0]
            low, high, select = np.indices([2] * 3).astype(np.bool_)
            truth, area = ~np.where(select, high, low), self.areas[index] + inverter / 8
            yield line(SELECTOR, index, area, SELECTOR_PINS, truth)
