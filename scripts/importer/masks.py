"""The mask and the tolerance of an attention layer, whichever model it comes from."""

import numpy as np

from importer.network import Keys
from importer.tensors import Array, Tensor, collapsed

TOLERANCE = 1.5


def mask_keys(visible: Array) -> Keys:
    """Takes [..., P, M]. The accelerator skips more of a mask that it knows by name."""
    if visible.all():
        return {"mask": "none"}
    first = visible[(0,) * (visible.ndim - 2)]
    if np.any(visible != first):
        shared = collapsed(visible)
        stored = np.broadcast_to(shared, (*shared.shape[:-1], visible.shape[-1]))
        return {"mask": Tensor(stored.astype(np.int8))}
    visible = first
    queries, keys = visible.shape
    causal = np.tri(queries, keys, keys - queries, dtype=bool)
    if np.array_equal(visible, causal):
        return {"mask": "causal"}
    window = int(visible[-1].sum())
    if window and np.array_equal(visible, np.triu(causal, keys - queries - window + 1)):
        return {"mask": "causal", "window": window}
    return {"mask": Tensor(visible.astype(np.int8))}
