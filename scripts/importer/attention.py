"""Real queries, keys and values as an int8 attention layer."""

import numpy as np
import torch

from importer.errors import UnsupportedError
from importer.masks import TOLERANCE, mask_keys
from importer.network import Keys
from importer.quantising import drift
from importer.tensors import Tensor


def quantised(reals: torch.Tensor) -> tuple[torch.Tensor, float]:
    """Returns whole steps, still as float64, and their size."""
    if not reals.isfinite().all():
        raise UnsupportedError("it has a value that is not finite")
    scale = float(reals.abs().max()) / 127 or 1.0
    return (reals.double() / scale).round(), scale


def layer_keys(
    q: torch.Tensor, k: torch.Tensor, v: torch.Tensor, mask: torch.Tensor, scale: float
) -> tuple[Keys, float]:
    """Also returns how far quantising moves the results."""
    if mask.is_floating_point():
        if not ((mask == 0) | (mask <= torch.finfo(mask.dtype).min)).all():
            raise UnsupportedError("its mask adds a bias to the logits")
        mask = mask == 0
    visible = mask.reshape(-1, *mask.shape[-2:]).expand(-1, q.shape[-2], k.shape[-2])

    def attend(*operands: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.scaled_dot_product_attention(
            *operands, attn_mask=visible, scale=scale, enable_gqa=True
        )

    operands = {"q": quantised(q), "k": quantised(k), "v": quantised(v)}
    result_scale = operands["v"][1]
    expect = attend(*(steps * size for steps, size in operands.values())) / result_scale
    unquantised = attend(q.double(), k.double(), v.double()) / result_scale
    keys: Keys = {"op": "attention"}
    for key, (steps, size) in operands.items():
        keys[key] = Tensor(steps.numpy().astype(np.int8), scale=size)
    keys |= {"scale": float(scale), **mask_keys(visible.numpy())}
    keys |= {"expect": Tensor(expect.numpy()), "tolerance": TOLERANCE}
    return keys, drift(expect.numpy(), unquantised.numpy())
