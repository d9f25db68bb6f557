"""Finds the convolutions and matrix products of an ONNX graph, and the nodes around them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import onnx

from importer import einsum
from importer.errors import UnsupportedError

NONE = 99
Slots = tuple[int, int, int]


@dataclass(frozen=True)
class Form:
    """Where a node's inputs hold each tensor's values, scale and zero point."""

    x: Slots = (0, NONE, NONE)
    w: Slots = (1, NONE, NONE)
    y: tuple[int, int] = (NONE, NONE)
    bias: int = 2


REAL = Form()
INTEGER_OPERATORS = {
    "QLinearConv": Form((0, 1, 2), (3, 4, 5), (6, 7), 8),
    "QLinearMatMul": Form((0, 1, 2), (3, 4, 5), (6, 7), NONE),
    "QGemm": Form((0, 1, 2), (3, 4, 5), (7, 8), 6),
    "ConvInteger": Form((0, NONE, 2), (1, NONE, 3), bias=NONE),
    "MatMulInteger": Form((0, NONE, 2), (1, NONE, 3), bias=NONE),
    "MatMulIntegerToFloat": Form((0, 2, 4), (1, 3, 5), bias=6),
    "DynamicQuantizeMatMul": Form(w=(1, 2, 3), bias=4),
}
REAL_OPERATORS = ("Conv", "ConvTranspose", "Einsum", "Gemm", "MatMul")
REAL_OPERATORS_OF_RUNTIME = ("FusedConv", "FusedGemm", "FusedMatMul", "TransposeMatMul")
FORMS = dict.fromkeys(REAL_OPERATORS + REAL_OPERATORS_OF_RUNTIME, REAL) | INTEGER_OPERATORS
DOMAINS = ("", "ai.onnx", "com.microsoft")
# Any other attribute might change the result, so it leaves the operator out.
KNOWN_ATTRIBUTES = {
    *("auto_pad", "channels_last", "dilations", "group", "kernel_shape", "pads", "strides"),
    *("output_padding", "output_shape"),
    *("alpha", "beta", "transA", "transB", "transBatchA", "transBatchB", "equation"),
    *("activation", "activation_params", "activation_alpha", "activation_beta", "activation_gamma"),
}
# These only reorder, repeat or pick the values of their first input.
MOVES = {
    *("Cast", "DepthToSpace", "Dropout", "Expand", "Flatten", "Gather", "Identity", "Reshape"),
    *("Slice", "SpaceToDepth", "Split", "Squeeze", "Tile", "Transpose", "Unsqueeze"),
}
# These can keep values on the steps of one scale.
KEEPERS = {"Clip", "Concat", "GlobalMaxPool", "MaxPool", "Pad", "Relu", "Resize"}
WORDS_OF_PRODUCTS = ("Attention", "Conv", "GRU", "Gemm", "LSTM", "MatMul", "MoE", "RNN")


def attributes(node: onnx.NodeProto) -> dict[str, Any]:
    return {entry.name: onnx.helper.get_attribute_value(entry) for entry in node.attribute}


def input_at(node: onnx.NodeProto, index: int) -> str:
    return str(node.input[index]) if index < len(node.input) else ""


def subgraphs(node: onnx.NodeProto) -> list[onnx.GraphProto]:
    """A subgraph may read tensors that the node doesn't list."""
    return [entry.g for entry in node.attribute if entry.HasField("g")]


def nested_nodes(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    for node in graph.node:
        yield node
        for inner in subgraphs(node):
            yield from nested_nodes(inner)


def is_conv(node: onnx.NodeProto) -> bool:
    return "Conv" in node.op_type


@dataclass(frozen=True)
class Source:
    """Where an operand comes from."""

    is_constant: bool
    dequantiser: onnx.NodeProto | None = None
    path: tuple[onnx.NodeProto, ...] = ()  # from the dequantiser to the product
    name: str = ""  # of the tensor at the path's end

    def tensor_names(self) -> list[str]:
        names = list(self.dequantiser.input) if self.dequantiser else []
        return names + [name for node in self.path for name in node.input[1:]]


@dataclass(frozen=True)
class Site:
    node: onnx.NodeProto
    form: Form
    x: Source
    w: Source
    activation: onnx.NodeProto | None  # a Relu or Clip of the result
    quantiser: onnx.NodeProto | None  # of the result, after any activation

    def tensor_names(self) -> list[str]:
        names = [*self.node.input, self.node.output[0]]
        for node in filter(None, (self.activation, self.quantiser)):
            names += [*node.input, node.output[0]]
        return names + self.x.tensor_names() + self.w.tensor_names()


class Graph:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.producers = {name: node for node in graph.node for name in node.output if name}
        self.consumers: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        self.constants = {"", *(tensor.name for tensor in graph.initializer)}
        for node in graph.node:
            for name in node.input:
                self.consumers[name].append(node)
            if self.constants.issuperset(node.input) and not subgraphs(node):
                self.constants.update(node.output)

    def consumer(self, node: onnx.NodeProto, *operators: str) -> onnx.NodeProto | None:
        name = node.output[0]
        users = (user for user in self.consumers[name] if user.input[0] == name)
        return next((user for user in users if user.op_type in operators), None)

    def source(self, name: str) -> Source:
        path: list[onnx.NodeProto] = []
        node = self.producers.get(name)
        while node and (node.op_type in MOVES or node.op_type in KEEPERS):
            path.insert(0, node)
            node = self.producers.get(node.input[0])
        if node and node.op_type == "DequantizeLinear":
            return Source(name in self.constants, node, tuple(path), name)
        return Source(name in self.constants)

    def site(self, node: onnx.NodeProto) -> Site:
        if node.op_type not in FORMS:
            has_products = any(word in node.op_type for word in WORDS_OF_PRODUCTS)
            raise UnsupportedError("the importer can't reach its products" if has_products else "")
        if node.domain not in DOMAINS:
            raise UnsupportedError(f"it belongs to {node.domain}, which has layouts of its own")
        if unknown := sorted(set(attributes(node)) - KNOWN_ATTRIBUTES):
            raise UnsupportedError(f"the importer doesn't know its attribute {unknown[0]}")
        if node.op_type == "Einsum":
            einsum.parse(attributes(node)["equation"].decode())
        form = FORMS[node.op_type]
        x, w = (self.source(node.input[slots[0]]) for slots in (form.x, form.w))
        is_fused = "activation" in attributes(node)
        activation = None if is_fused else self.consumer(node, "Relu", "Clip")
        return Site(
            node, form, x, w, activation, self.consumer(activation or node, "QuantizeLinear")
        )
