"""Finds attention in an ONNX graph: the operator, or a Softmax between two matrix products."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import onnx
from onnx import helper

from importer import masks, onnx_geometry, onnx_operands, quantising
from importer.errors import UnsupportedError
from importer.graph import Grid
from importer.network import Keys, Layer
from importer.onnx_runtime import Run, Tensors
from importer.onnx_sites import Graph, attributes, input_at
from importer.products import Move
from importer.tensors import Array, Tensor

MOST_FEATURES, MOST_KEYS = 256, 262144
HIDDEN = -100  # added to a logit, this or less hides its key
PRODUCTS = ("FusedMatMul", "Gemm", "MatMul")
ROUNDINGS = ("Cast", "DequantizeLinear", "Dropout", "Identity", "QuantizeLinear")
# The inputs through which the logits may come.
LOGIT_SLOTS = {
    **dict.fromkeys((*ROUNDINGS, "Div", "Sub"), (0,)),
    "Add": (0, 1),
    "Mul": (0, 1),
    "Where": (1, 2),
}
LONGEST_PATH = 10
Chain = list[onnx.NodeProto]  # in an order in which it can run


@dataclass(frozen=True)
class Part:
    name: str
    arrange: Move  # gives it the shape [batch, heads, tokens, features]


@dataclass(frozen=True)
class Attention:
    nodes: Chain
    operands: dict[str, list[Part]]  # q, k and v; a cache comes before the new tokens
    result: Part
    scale: float
    visible: Array  # [batch, heads, queries, keys]
    mask_names: list[str]

    def origin(self) -> str:
        node = next(node for node in self.nodes if node.op_type in ("Attention", "Softmax"))
        return f"{node.op_type} {node.name or node.output[0]}"

    def keys(self) -> Keys:
        return {"scale": self.scale, **masks.mask_keys(self.visible)}


def path_from_product(graph: Graph, name: str, depth: int = LONGEST_PATH) -> Chain | None:
    node = graph.producers.get(name)
    if node is None or name in graph.constants or depth == 0:
        return None
    if node.op_type in PRODUCTS:
        return [node]
    slots = LOGIT_SLOTS.get(node.op_type, ())
    paths = (path_from_product(graph, node.input[slot], depth - 1) for slot in slots)
    return next(([*path, node] for path in paths if path), None)


def path_to_product(graph: Graph, node: onnx.NodeProto) -> Chain | None:
    if product := graph.consumer(node, *PRODUCTS):
        is_plain = len(product.input) == 2 and not any(
            value != (1 if key in ("alpha", "beta") else 0)
            for key, value in attributes(product).items()
        )
        return [product] if is_plain else None
    steps = [step] if (step := graph.consumer(node, *ROUNDINGS)) else []
    # PyTorch turns the rows that see no key to zeros.
    if (test := graph.consumer(node, "IsNaN")) and (choice := graph.consumer(test, "Where")):
        steps = [test, choice]
    rest = path_to_product(graph, steps[-1]) if steps else None
    return rest and steps + rest


def find(graph: Graph, nodes: Sequence[onnx.NodeProto]) -> list[Chain]:
    chains = []
    for node in (node for node in nodes if node.domain in ("", "ai.onnx")):
        if node.op_type == "Attention":
            chains.append([node])
        elif node.op_type == "Softmax":
            before, after = path_from_product(graph, node.input[0]), path_to_product(graph, node)
            # With constant weights, the products are dense layers.
            if (
                before
                and after
                and graph.constants.isdisjoint((before[0].input[1], after[-1].input[1]))
            ):
                chains.append([*before, node, *after])
    return chains


def tensor_names(graph: Graph, chain: Chain) -> list[str]:
    made = {name for node in chain for name in node.output}
    names = [name for node in chain for name in node.input if name not in made]
    sources = [name for operand in names for name in graph.source(operand).tensor_names()]
    return [*names, *sources, chain[-1].output[0]]


def with_four_ranks(order: Sequence[int], values: Array) -> Array:
    if not 2 <= values.ndim <= 4:
        raise UnsupportedError("it has an operand with fewer than two ranks, or more than four")
    return np.expand_dims(values.transpose(order), tuple(range(4 - values.ndim)))


def by_head(heads: int, values: Array) -> Array:
    """Takes [batch, tokens, heads * features], or what it gives."""
    return (
        values if values.ndim == 4 else values.reshape(*values.shape[:2], heads, -1).swapaxes(1, 2)
    )


def from_chain(chain: Chain, tensors: Tensors) -> tuple[list[list[Part]], Part, float, Array]:
    """Returns the operands, the result, the logits' scale, and what is added to them."""
    first, last = chain[0], chain[-1]

    def part(name: str, side: str = "") -> Part:
        ranks = tensors[name].ndim
        order = onnx_geometry.matrix_order(first, side, ranks) if side else list(range(ranks))
        order[-2:] = order[-2:][:: -1 if side == "B" else 1]
        return Part(name, partial(with_four_ranks, order))

    keys = attributes(first)
    scale = float(keys.get("alpha", 1))
    bias = np.asarray(tensors.get(input_at(first, 2), 0), np.float64) * keys.get("beta", 1)
    for before, node in zip(chain, chain[1:], strict=False):
        if node.op_type == "Softmax":
            break
        if node.op_type in ROUNDINGS:
            continue
        slot = list(node.input).index(before.output[0])
        other = tensors.get(node.input[3 - slot if node.op_type == "Where" else 1 - slot])
        if other is None or (node.op_type in ("Mul", "Div") and (other.size > 1 or other <= 0)):
            raise UnsupportedError("its logits are not scaled by one positive number")
        if node.op_type == "Where":
            hidden = np.where(other <= HIDDEN, -np.inf, 1)
            bias = np.where(tensors[node.input[0]] == (slot == 1), bias, hidden)
        elif node.op_type in ("Add", "Sub"):
            bias = bias + other if node.op_type == "Add" else bias - other
        else:
            factor = other.item() if node.op_type == "Mul" else 1 / other.item()
            scale, bias = scale * factor, bias * factor
    operands = [[part(first.input[0], "A")], [part(first.input[1], "B")], [part(last.input[1])]]
    return operands, part(last.output[0]), scale, bias


def from_operator(
    node: onnx.NodeProto, tensors: Tensors
) -> tuple[list[list[Part]], Part, float, Array]:
    keys = attributes(node)
    if keys.get("softcap"):
        raise UnsupportedError("its logits have a soft cap")
    by_query_head, by_key_head = (
        partial(by_head, keys.get(f"{side}_num_heads", 0)) for side in ("q", "kv")
    )
    q = Part(node.input[0], by_query_head)
    k, v = (
        [Part(name, by_key_head) for name in (input_at(node, slot + 3), node.input[slot]) if name]
        for slot in (1, 2)
    )
    *_, queries, features = by_query_head(tensors[q.name]).shape
    counts = [by_key_head(tensors[part.name]).shape[2] for part in k]
    mask = tensors.get(input_at(node, 3), np.zeros(sum(counts)))
    bias = np.where(mask, 0, -np.inf) if mask.dtype == bool else mask
    if bias.shape[-1] != sum(counts) or input_at(node, 6):
        raise UnsupportedError("its keys are padded")
    if keys.get("is_causal"):
        bias = np.where(np.tri(queries, sum(counts), sum(counts[:-1]), bool), bias, -np.inf)
    return [[q], k, v], Part(node.output[0], by_query_head), keys.get("scale", features**-0.5), bias


def joined(parts: Sequence[Part], tensors: Tensors) -> Array:
    return np.concatenate([part.arrange(tensors[part.name]) for part in parts], axis=2)


def describe(chain: Chain, tensors: Tensors) -> Attention:
    made = {name for node in chain for name in node.output}
    if any(name and name not in made and name not in tensors for x in chain for name in x.input):
        raise UnsupportedError("it has a tensor of a type that NumPy lacks")
    operands, result, scale, bias = (
        from_chain(chain, tensors) if len(chain) > 1 else from_operator(chain[0], tensors)
    )
    q, k, v = (joined(parts, tensors) for parts in operands)
    for operand in (q, k, v):
        quantising.require_finite(operand)
    shape = result.arrange(tensors[result.name]).shape
    if shape[:3] != q.shape[:3] or k.shape[:3] != v.shape[:3] or len(k) != len(q) or scale < 0:
        raise UnsupportedError("it broadcasts its queries or its batch, or has a negative scale")
    if max(q.shape[3], v.shape[3]) > MOST_FEATURES or k.shape[2] > MOST_KEYS:
        raise UnsupportedError("its heads, or the number of its keys, are past the limit")
    if not np.all((bias == 0) | (bias <= HIDDEN)):
        raise UnsupportedError("its mask adds a bias to the logits")
    visible = np.broadcast_to(bias == 0, (*q.shape[:3], k.shape[2]))
    own = made | {"", *(part.name for parts in operands for part in parts)}
    others = [name for node in chain for name in node.input if name not in own]
    return Attention(chain, dict(zip("qkv", operands, strict=True)), result, scale, visible, others)


def attend(attention: Attention, tensors: Tensors) -> Array:
    """What the layer computes, in float64."""
    q, k, v = (joined(parts, tensors).astype(np.float64) for parts in attention.operands.values())
    k, v = (np.repeat(x, q.shape[1] // x.shape[1], axis=1) for x in (k, v))
    logits = np.where(attention.visible, q @ k.swapaxes(2, 3) * attention.scale, -1e300)
    weights = np.exp(logits - logits.max(axis=3, keepdims=True)) * attention.visible
    return np.asarray(weights @ v / np.maximum(weights.sum(axis=3, keepdims=True), 1))


def own_grid(parts: Sequence[Part], graph: Graph, run: Run) -> Grid | None:
    """Returns the model's, if all parts lie on one."""
    found = [
        onnx_operands.dequantised(graph.source(x.name), run.tensors[x.name], run) for x in parts
    ]
    grids = {Grid.of(x) if x and x.is_uniform() else None for x in found}
    return grids.pop() if len(grids) == 1 else None


def layer(attention: Attention, graph: Graph, run: Run) -> Layer:
    """`expect` is the runtime's result for the rounded operands, with no rounding in between."""
    keys: Keys = {"op": "attention"}
    rounded: Tensors = {}
    is_own = True
    for key, parts in attention.operands.items():
        reals, own = joined(parts, run.tensors), own_grid(parts, graph, run)
        grid, is_own = own or Grid.spanning(reals), is_own and own is not None
        keys[key] = Tensor(grid.codes(reals), grid.zero_point, grid.scale)
        rounded |= {x.name: grid.values(grid.codes(run.tensors[x.name]), "f") for x in parts}
    nodes = [
        helper.make_node("Identity", node.input[:1], node.output[:1])
        if node.op_type in ROUNDINGS
        else node
        for node in attention.nodes
    ]
    result, step = attention.result, keys["v"].scale
    expect = result.arrange(run.alone(nodes, rounded, result.name))
    if not np.all(np.abs(expect - attend(attention, rounded)) <= step / 4):
        raise UnsupportedError("its softmax is over another rank, or a query sees no key")
    drift = None if is_own else quantising.drift(expect, result.arrange(run.tensors[result.name]))
    notes: tuple[str, ...] = ()
    if any(node.op_type == "QuantizeLinear" for node in attention.nodes):
        notes = ("attention keeps its logits and probabilities finer than the model's 8 bits",)
    keys |= attention.keys() | {"expect": Tensor(expect, keys["v"].zero_point, step)}
    return Layer(attention.origin(), keys | {"tolerance": masks.TOLERANCE}, notes, drift)
