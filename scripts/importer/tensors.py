"""Quantised tensors, as a runtime gives them and as a workload takes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from importer.errors import UnsupportedError

Array = NDArray[Any]
BYTE_TYPES = (np.dtype(np.int8), np.dtype(np.uint8))


def collapsed(parameter: Array) -> Array:
    """Gives size 1 to each rank along which nothing varies."""
    for axis in range(parameter.ndim):
        first = parameter[(slice(None),) * axis + (slice(1),)]
        if np.all(parameter == first):
            parameter = first
    return parameter


@dataclass(frozen=True)
class Quantised:
    """Stands for (values - zero_point) * scale.

    All three have the same ranks. The parameters have size 1 along a rank where they don't vary.
    """

    values: Array
    scale: Array
    zero_point: Array

    @classmethod
    def along(cls, axis: int, values: Array, scale: ArrayLike, zero_point: ArrayLike) -> Self:
        """A parameter is one number, one for each coordinate of `axis`, or has all the ranks."""

        def spread(parameter: Array) -> Array:
            shape = [1] * values.ndim
            if np.unique(parameter).size == 1:
                return parameter.ravel()[:1].reshape(shape)
            if parameter.ndim == 1:
                shape[axis] = -1
                parameter = parameter.reshape(shape)
            if parameter.ndim != values.ndim or any(
                own not in (1, size)
                for own, size in zip(parameter.shape, values.shape, strict=True)
            ):
                raise UnsupportedError("its scales or zero points don't match its channels")
            return collapsed(parameter)

        require_values(values)
        if not np.all(np.isfinite(scale) & (np.asarray(scale) >= 0)):
            raise UnsupportedError("it has a negative or non-finite scale")
        return cls(
            values, spread(np.asarray(scale, np.float64)), spread(np.asarray(zero_point, np.int64))
        )

    def moved(self, move: Callable[[Array], Array]) -> Self:
        """`move` reorders, repeats or picks values. Each keeps its scale and zero point."""
        values = move(self.values)
        scale, zero_point = (
            part if part.size == 1 else move(np.broadcast_to(part, self.values.shape))
            for part in (self.scale, self.zero_point)
        )
        return self.along(0, values, scale, zero_point)

    def transposed(self, order: Sequence[int]) -> Self:
        parts = (self.values, self.scale, self.zero_point)
        return type(self)(*(part.transpose(order) for part in parts))

    def with_rank_at(self, axis: int) -> Self:
        parts = (self.values, self.scale, self.zero_point)
        return type(self)(*(np.expand_dims(part, axis) for part in parts))

    def negated(self) -> Self:
        """Inverting the bits mirrors the type's range, so nothing overflows."""
        mirror = 255 if self.values.dtype == np.uint8 else -1
        return type(self)(~self.values, self.scale, mirror - self.zero_point)

    def is_uniform(self) -> bool:
        return self.scale.size == self.zero_point.size == 1

    def centred(self) -> Array:
        return np.subtract(self.values, self.zero_point, dtype=np.int64)

    def real(self) -> Array:
        return np.multiply(self.centred(), self.scale)

    def one_scale(self) -> float:
        if self.scale.size != 1:
            raise UnsupportedError("an activation has more than one scale")
        return float(self.scale.item())

    def channel_scales(self, axis: int) -> Array:
        if self.scale.size != self.scale.shape[axis]:
            raise UnsupportedError("its weights' scales vary within an output channel")
        return np.broadcast_to(self.scale.ravel(), self.values.shape[axis])


@dataclass(frozen=True)
class Tensor:
    """A tensor of the workload."""

    values: Array
    zero_point: int = 0
    scale: float | None = None

    def density(self) -> float:
        return float(np.mean(self.values != self.zero_point))


def require_values(values: Array) -> None:
    if values.size == 0:
        raise UnsupportedError("it has an empty tensor, and so nothing to multiply")


def require_bytes(values: Array) -> None:
    if values.dtype not in BYTE_TYPES:
        raise UnsupportedError(f"it has a tensor of {values.dtype}, not of int8 or uint8")


def terms(tensor: Quantised) -> list[Tensor]:
    """Returns operands that share one zero point, and add up to the tensor.

    Channels with zero points of their own can span 511 steps together. What a byte can't hold goes
    to a further term, which is mostly zeros.
    """
    require_bytes(tensor.values)
    if tensor.zero_point.size == 1:
        return [Tensor(tensor.values, int(tensor.zero_point.item()))]
    if tensor.zero_point.min() < -128 or tensor.zero_point.max() > 255:
        raise UnsupportedError("it has a zero point that does not fit in a byte")
    rest = tensor.centred()
    low, high = min(int(rest.min()), 0), max(int(rest.max()), 0)
    zero_point = round(-low * 255 / max(high - low, 255))
    parts: list[Tensor] = []
    while not parts or rest.any():
        part = np.clip(rest, -zero_point, 255 - zero_point)
        parts.append(Tensor((part + zero_point).astype(np.uint8), zero_point))
        rest = rest - part
    return parts


def operand(tensor: Quantised) -> Tensor:
    first, *others = terms(tensor)
    if others:
        raise UnsupportedError("its input's zero points are too far apart to share one")
    return first
