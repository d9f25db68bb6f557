"""Finds the transposition that puts a tensor's values in given places."""

from collections.abc import Iterable, Iterator
from itertools import permutations
from math import prod

import numpy as np

from importer.errors import UnsupportedError
from importer.graph import Shape
from importer.tensors import Array

MOST_RANKS = 8
MOST_RANKS_TO_TRY = 6
Run = tuple[int, int]  # a size and a stride


def runs_of(places: Array) -> list[Run]:
    """Returns the fewest ranks that walk `places` in order, from the outermost."""
    runs: list[Run] = []
    rest = places.ravel().astype(np.int64)
    while rest.size > 1:
        stride = int(rest[1])
        ramp = np.arange(rest.size) * stride
        size = int(np.argmax(rest != ramp)) or rest.size
        starts = rest[::size]
        if (
            stride <= 0
            or rest.size % size
            or np.any(rest != np.add.outer(starts, ramp[:size]).ravel())
        ):
            raise UnsupportedError("it repeats values, or moves them as no transposition does")
        runs.insert(0, (size, stride))
        rest = starts
    return runs


def runs_after(shape: Shape, order: Iterable[int]) -> list[Run]:
    runs: list[Run] = []
    for rank in order:
        size, stride = shape[rank], prod(shape[rank + 1 :])
        if size > 1 and runs and runs[-1][1] == size * stride:
            runs[-1] = runs[-1][0] * size, stride
        elif size > 1:
            runs.append((size, stride))
    return runs


def orders(ranks: int) -> Iterator[Shape]:
    yield from permutations(range(ranks)) if ranks <= MOST_RANKS_TO_TRY else ()


def is_in_order(places: Array) -> bool:
    return bool(np.array_equal(places.ravel(), np.arange(places.size)))


def transposition(shape: Shape, places: Array) -> tuple[Shape, Shape]:
    """Returns a shape to take first, which is `shape` itself if that will do, and an order."""
    runs = runs_of(places)
    if places.size != prod(shape) or len(runs) > MOST_RANKS:
        raise UnsupportedError("it repeats values, or moves them as no transposition does")
    fitting = [order for order in orders(len(shape)) if runs_after(shape, order) == runs]
    if fitting:
        return shape, max(fitting, key=lambda order: places.shape == tuple(shape[i] for i in order))
    stored = sorted(runs, key=lambda run: -run[1])
    return tuple(size for size, _ in stored), tuple(map(stored.index, runs))


def storage_order(places: Array, preferred: Shape) -> Shape:
    """Returns an order of ranks in which `places` needs no move; `preferred` if there is none."""
    strides = [
        int(places.take(1, rank).flat[0]) if size > 1 else 0
        for rank, size in enumerate(places.shape)
    ]
    long = iter(
        sorted((rank for rank in preferred if strides[rank]), key=lambda rank: -strides[rank])
    )
    order = tuple(next(long) if strides[rank] else rank for rank in preferred)
    return order if is_in_order(places.transpose(order)) else preferred
