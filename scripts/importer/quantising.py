"""Quantises what a model leaves real, and checks the outcome against the float original."""

from dataclasses import replace

import numpy as np

from importer.errors import UnsupportedError
from importer.tensors import Array, Quantised, require_values

# Outliers are at most this share of the non-zeros, and this many times as large as all the others.
OUTLIER_SHARE, OUTLIER_GAP = 1 / 8, 8


def require_finite(reals: Array) -> None:
    require_values(reals)
    if not np.isfinite(reals).all():
        raise UnsupportedError("it has a value that is not finite")


def rounded(reals: Array, scale: Array | float, zero_point: int) -> Quantised:
    steps = np.rint(reals.astype(np.float64) / scale) + zero_point
    return Quantised.along(0, np.clip(steps, -128, 127).astype(np.int8), scale, zero_point)


def whole(reals: Array, least_scale: float = 0) -> Quantised:
    """One scale and zero point spread the values, and zero, over int8."""
    require_finite(reals)
    low, high = min(float(reals.min()), 0), max(float(reals.max()), 0)
    # Any scale holds zeros. A small one keeps a bias precise.
    scale = max((high - low) / 255, least_scale) or 2.0**-10
    return rounded(reals, scale, round(-low / scale) - 128)


def by_channel(reals: Array, summed_axes: tuple[int, ...], least_scale: float) -> Quantised:
    """Each output channel gets a scale, and the zero point is 0."""
    require_finite(reals)
    scales = np.abs(reals).max(axis=summed_axes, keepdims=True).astype(np.float64) / 127
    scales = np.where(scales > 0, scales, scales.max() or 2.0**-10)
    return rounded(reals, np.maximum(scales, least_scale), 0)


def keeping_sums(weights: Quantised, reals: Array) -> Quantised:
    """Rounds a few weights of [M, C, ...] the other way, so that each filter plane keeps its sum.

    Neighbouring pixels are alike, so the errors of one plane's weights then cancel. Zeros stay.
    """
    errors = (reals / weights.scale - weights.values).reshape(*reals.shape[:2], -1)
    missing = np.rint(errors.sum(axis=2, keepdims=True))
    places = np.argsort(-errors * np.sign(missing), kind="stable").argsort()
    changes = (np.sign(missing) * (places < np.abs(missing))).astype(np.int8)
    return replace(weights, values=weights.values + changes.reshape(reals.shape))


def has_outliers(reals: Array) -> bool:
    """A long tail, as after GELU, has no gap."""
    sizes = np.sort(np.abs(reals[reals != 0]))[::-1]
    largest = sizes[: max(int(sizes.size * OUTLIER_SHARE), 1) + 1]
    return bool(np.any(largest[:-1] / OUTLIER_GAP > largest[1:]))


def are_probabilities(reals: Array, summed_axes: tuple[int, ...]) -> bool:
    sums = reals.sum(axis=summed_axes, dtype=np.float64)
    return bool(reals.min() >= 0 and np.allclose(sums[sums > 0], 1, atol=0.01))


def loss_notes(reals: Array, summed_axes: tuple[int, ...], rounded: Quantised) -> tuple[str, ...]:
    """Results that stay close can hide that an operand has become sparse."""
    kept, nonzeros = np.count_nonzero(rounded.centred()), np.count_nonzero(reals)
    if 2 * kept >= nonzeros:
        return ()
    if not are_probabilities(reals, summed_axes) and has_outliers(reals):
        raise UnsupportedError(
            "outliers set an operand's scale, at which over half of its non-zeros would become "
            "zeros and show a speed-up that is not there"
        )
    return ("over half of an operand's non-zeros are below half a step of int8, and became zeros",)


def drift(result: Array, original: Array) -> float:
    """Returns the relative RMS error. An outlier can hide in that, so each result counts too."""
    require_finite(original)
    sizes = np.abs(original.astype(np.float64))
    errors = np.abs(result.astype(np.float64) - original)
    if 2 * np.count_nonzero((errors > sizes / 2) & (sizes > 0)) > np.count_nonzero(sizes):
        raise UnsupportedError(
            "int8 can't hold its operands' range, so most results would be over 50% off the "
            "float original's"
        )
    return float(np.linalg.norm(errors) / (np.linalg.norm(sizes) or 1))
