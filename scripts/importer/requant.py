"""Requantisation constants that make the accelerator round as a runtime does."""

import numpy as np

from importer.errors import UnsupportedError
from importer.network import Keys
from importer.tensors import Array, Quantised, Tensor, require_bytes

# Below this a multiplier without a right shift keeps so few bits that rounding twice is closer.
SMALLEST_UNSHIFTED_SCALE = 2.0**-13
Range = tuple[float, float]
UNCLAMPED: Range = (-np.inf, np.inf)


def split(scales: Array, rounds_once: bool) -> tuple[Array, Array]:
    """Returns multipliers and shifts, with scale = multiplier / 2^31 * 2^shift.

    The accelerator rounds after the multiplier and again after a right shift, so it rounds once if
    the multiplier takes the whole scale.
    """
    if not np.all(scales < 2.0**30):
        raise UnsupportedError("its output scale is too small for its operands' scales")
    shifts = np.frexp(scales)[1]
    if rounds_once:
        shifts = np.where(scales >= SMALLEST_UNSHIFTED_SCALE, np.maximum(shifts, 0), shifts)
    multipliers = np.floor(np.ldexp(scales, 31 - shifts) + 0.5)
    carries = multipliers == 2.0**31
    multipliers, shifts = np.where(carries, 2.0**30, multipliers), shifts + carries
    in_range = shifts >= -31
    return (multipliers * in_range).astype(np.int32), (shifts * in_range).astype(np.int32)


def count_near_ties(sums: Array, scales: Array) -> int:
    """Counts sums that `split` with `rounds_once` can't promise to round as the real scale does."""
    multipliers, shifts = split(scales, rounds_once=True)
    error = np.abs(sums * (np.ldexp(multipliers.astype(np.float64), shifts - 31) - scales))
    error += np.where(shifts < 0, np.ldexp(0.5, shifts), 0)
    steps = sums * scales
    return int(np.count_nonzero((np.abs(steps % 1 - 0.5) <= error) & (np.abs(steps) < 256)))


def clamp_steps(clamp_range: Range, scale: float, zero_point: int) -> tuple[int, int]:
    """TensorFlow Lite divides in float32, and rounds halves away from zero."""
    limits = np.clip(clamp_range, -512 * scale, 512 * scale)
    steps = (limits.astype(np.float32) / np.float32(scale)).astype(np.float64)
    low, high = np.clip(np.trunc(steps + np.copysign(0.5, steps)) + zero_point, -128, 127)
    return int(low), int(high)


def result_keys(
    sum_scales: Array, tensor: Quantised, clamp_range: Range, rounds_once: bool
) -> Keys:
    """Returns `requant` and `expect`. The accelerator writes int8, so uint8 moves down by 128."""
    require_bytes(tensor.values)
    scale = tensor.one_scale()
    if scale == 0 or tensor.zero_point.size != 1:
        raise UnsupportedError("its result has no single scale and zero point")
    offset = 128 if tensor.values.dtype == np.uint8 else 0
    zero_point = int(tensor.zero_point.item()) - offset
    multipliers, shifts = split(sum_scales / scale, rounds_once)
    return {
        "requant": {
            "multiplier": Tensor(multipliers),
            "shift": Tensor(shifts),
            "zero_point": zero_point,
            "clamp": list(clamp_steps(clamp_range, scale, zero_point)),
        },
        "expect": Tensor((tensor.values.astype(np.int16) - offset).astype(np.int8)),
    }
