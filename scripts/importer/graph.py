"""The nodes of network.yaml, and how a model's tensors are found in them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import DTypeLike

from importer import quantising
from importer.errors import UnsupportedError
from importer.tensors import Array, Quantised, require_bytes

Shape = tuple[int, ...]
CODES = np.arange(-128, 128)
WHOLE_RANGE = (-128, 127)


def offset_of(dtype: DTypeLike) -> int:
    """The accelerator writes int8, so uint8 moves down."""
    return 128 if np.dtype(dtype) == np.uint8 else 0


@dataclass(frozen=True)
class Grid:
    """The int8 code c stands for (c - zero_point) * scale."""

    scale: float
    zero_point: int

    @staticmethod
    def of(tensor: Quantised) -> Grid:
        require_bytes(tensor.values)
        if not tensor.is_uniform() or tensor.one_scale() == 0:
            raise UnsupportedError("an activation has no single scale and zero point")
        zero_point = int(tensor.zero_point.item()) - offset_of(tensor.values.dtype)
        return Grid(tensor.one_scale(), zero_point)

    @staticmethod
    def spanning(reals: Array) -> Grid:
        grid = Grid.of(quantising.whole(reals))
        return replace(grid, scale=float(np.float32(grid.scale)))

    def codes(self, values: Array) -> Array:
        """Takes reals, or 8-bit values that are on this grid."""
        if values.dtype.kind == "f":
            steps = np.nan_to_num(np.rint(values.astype(np.float64) / self.scale))
            return np.asarray(np.clip(steps + self.zero_point, *WHOLE_RANGE), np.int8)
        require_bytes(values)
        return (values.astype(np.int16) - offset_of(values.dtype)).astype(np.int8)

    def values(self, codes: Array, dtype: DTypeLike) -> Array:
        if np.dtype(dtype).kind == "f":
            return ((codes.astype(np.float64) - self.zero_point) * self.scale).astype(np.float32)
        return (codes.astype(np.int16) + offset_of(dtype)).astype(dtype)

    def holds(self, reals: Array) -> bool:
        errors = np.abs(self.values(self.codes(reals), np.float32) - reals)
        return bool(np.all(errors <= self.scale / 256))

    def keys(self) -> dict[str, object]:
        return {"output_scale": self.scale, "zero_point": self.zero_point}


@dataclass(eq=False)
class Node:
    op: str
    operands: dict[str, Node | list[Node]]
    keys: dict[str, object]
    shape: Shape
    grid: Grid
    reach: tuple[int, int] = WHOLE_RANGE  # of its codes, on any input
    origin: str = ""  # the operator, as the model names it
    name: str = ""  # a wish

    def sources(self) -> Iterator[Node]:
        for operand in self.operands.values():
            yield from operand if isinstance(operand, list) else [operand]


def row_major(shape: Shape) -> Array:
    return np.arange(np.prod(shape, dtype=np.int64), dtype=np.int32).reshape(shape)


@dataclass(frozen=True)
class View:
    """A model's tensor: a node's values, moved, and each put through one function.

    Operators that move values change only `places`, and those that act on each value only `levels`.
    A whole chain of them then costs at most one transposition and one table, where it is read.
    """

    node: Node
    places: Array  # in the tensor's shape: each value's row-major index in the node
    levels: Array  # in the tensor's type: what it holds for each code from -128 to 127
    grid: Grid  # on which it is read

    @staticmethod
    def of(node: Node, dtype: DTypeLike, places: Array | None = None) -> View:
        levels = node.grid.values(np.clip(CODES, *node.reach), dtype)
        return View(node, row_major(node.shape) if places is None else places, levels, node.grid)

    def at(self, places: Array) -> View:
        return replace(self, places=places)

    def shares_places(self, other: View) -> bool:
        return self.node is other.node and np.array_equal(self.places, other.places)

    def with_reals(self, levels: Array, sample: Array) -> View:
        """Keeps the values exact if it can, and else spans those of `sample`."""
        low, high = self.node.reach
        step = (float(levels[-1]) - float(levels[0])) / max(high - low, 1)
        grids = [self.grid]
        if 0 < step < np.inf:
            grids.append(replace(self.node.grid, scale=step))
        exact = next((grid for grid in grids if grid.holds(levels)), None)
        return replace(self, levels=levels, grid=exact or Grid.spanning(sample))


@dataclass
class Graph:
    """With `unsupported`, it has nothing else."""

    inputs: list[Node] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    outputs: list[tuple[Node, dict[str, object]]] = field(default_factory=list)
    unsupported: list[str] = field(default_factory=list)
