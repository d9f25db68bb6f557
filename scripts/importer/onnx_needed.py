"""Which nodes of an ONNX graph lie between its inputs' values and its outputs."""

from dataclasses import dataclass

import onnx

from importer import onnx_sites
from importer.onnx_attention import Attention
from importer.onnx_sites import subgraphs


@dataclass(frozen=True)
class Found:
    """What the import of the layers has found, by the name of each one's result."""

    attentions: dict[str, Attention]
    layer_names: dict[str, str]


def varying_tensors(graph: onnx.GraphProto) -> set[str]:
    """Returns those that depend on the inputs' values, and not only on their shapes."""
    varying = {entry.name for entry in graph.input}
    for node in graph.node:
        is_fixed = node.op_type in ("Shape", "Size") or varying.isdisjoint(node.input)
        if not is_fixed or subgraphs(node) or "Random" in node.op_type:
            varying.update(filter(None, node.output))
    return varying


def branches_on_values(graph: onnx.GraphProto) -> bool:
    """Whether another input might take another branch. A nested If is taken to."""
    varying = varying_tensors(graph)
    branches = [node for node in onnx_sites.nested_nodes(graph) if node.op_type == "If"]
    outer = [node for node in graph.node if node.op_type == "If"]
    return len(branches) > len(outer) or any(node.input[0] in varying for node in outer)


def needed_nodes(graph: onnx.GraphProto, found: Found) -> list[onnx.NodeProto]:
    """Returns those between the inputs' values and the outputs. Of attention it keeps the last."""
    varying = varying_tensors(graph)
    wanted, nodes = {entry.name for entry in graph.output}, []
    for node in reversed(graph.node):
        if any(name in wanted and name in varying for name in node.output):
            nodes.append(node)
            attention = found.attentions.get(node.output[0])
            parts = [x for parts in attention.operands.values() for x in parts] if attention else []
            wanted.update(
                [*(x.name for x in parts), *attention.mask_names] if attention else node.input
            )
    return nodes[::-1]
