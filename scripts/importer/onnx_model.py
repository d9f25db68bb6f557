"""Prunes and runs an ONNX file, and collects its layers."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from importer import (
    graph_builder,
    inputs,
    onnx_attention,
    onnx_file,
    onnx_graph,
    onnx_layers,
    onnx_needed,
    onnx_operands,
    onnx_runtime,
)
from importer.errors import UnsupportedError, blaming
from importer.network import Layer, LeftOut, Network
from importer.onnx_runtime import Run, Tensors
from importer.onnx_sites import FORMS, REAL, Graph, Site, nested_nodes, subgraphs
from importer.pruning import Pruning, pruned
from importer.tensors import Array


def port(entry: onnx.ValueInfoProto) -> inputs.Port:
    if not entry.type.HasField("tensor_type"):
        raise ValueError(f"its input {entry.name!r} is not a tensor")
    kind = entry.type.tensor_type
    shape = [size.dim_value if size.dim_value > 0 else None for size in kind.shape.dim]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(kind.elem_type)
    return inputs.Port(entry.name, shape if kind.HasField("shape") else None, dtype)


def require_finite_weights(model: onnx.ModelProto) -> None:
    used = {name for node in model.graph.node if node.op_type in FORMS for name in node.input[:2]}
    for tensor in model.graph.initializer:
        if tensor.name in used and not np.isfinite(numpy_helper.to_array(tensor)).all():
            raise ValueError(f"{tensor.name!r} holds a value that is not finite")


def prune(run: Run, sites: Sequence[Site], pruning: Pruning) -> Tensors:
    """Gives each product weights of its own, so that a tied embedding keeps the old values."""
    weights: Tensors = {}
    for site in sites:
        if not (site.x.is_constant or site.w.is_constant):
            continue
        side, slot = ("B", site.form.w[0]) if site.w.is_constant else ("A", site.form.x[0])
        with suppress(UnsupportedError):
            operand = onnx_operands.operand(site, side, run)
            old: Array = run.tensors[site.node.input[slot]]
            values = pruned(
                old if site.form is REAL else operand.tensor, pruning, operand.summed_axes[0]
            )
            site.node.input[slot] = f"{site.node.output[0]}/pruned weights"
            weights[site.node.input[slot]] = values
    return weights


def replace_weights(graph: onnx.GraphProto, weights: Tensors) -> None:
    """Drops the constants that nothing reads now, since a model must stay below 2 GiB."""
    used = {name for node in nested_nodes(graph) for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]
    graph.initializer.extend(numpy_helper.from_array(weights[name], name) for name in weights)


def folded_products(model: onnx.ModelProto, folded: onnx.ModelProto) -> list[LeftOut]:
    """The runtime may turn a MatMul and its Add into a Gemm, so only their number tells."""
    before, after = (
        sum(node.op_type in FORMS for node in one.graph.node) for one in (model, folded)
    )
    reason = "they repeat another or have only constant operands, so the runtime folds them away"
    return [LeftOut("product", reason)] * (before - after)


def collect(
    model: onnx.ModelProto, feeds: Tensors, pruning: Pruning | None, network: Network
) -> None:
    graph = Graph(model.graph)
    chains = onnx_attention.find(graph, model.graph.node)
    sites: list[Site] = []
    reasons: dict[tuple[str, ...], str] = {}
    for node in model.graph.node:
        try:
            sites.append(graph.site(node))
        except UnsupportedError as reason:
            reasons[tuple(node.output)] = str(reason)

    def run_model() -> Run:
        names = [name for site in sites for name in site.tensor_names()]
        names += [name for chain in chains for name in onnx_attention.tensor_names(graph, chain)]
        return Run(model, onnx_runtime.evaluate(model, feeds, names))

    if pruning:
        replace_weights(model.graph, prune(run_model(), sites, pruning))
    run, covered = run_model(), set[tuple[str, ...]]()
    layers: dict[str, Layer] = {}  # by the name of the result
    attentions = {}
    for chain in chains:
        try:
            attention = onnx_attention.describe(chain, run.tensors)
            layers[attention.result.name] = onnx_attention.layer(attention, graph, run)
        except UnsupportedError as reason:
            softmax = next(node for node in chain if node.op_type in ("Attention", "Softmax"))
            reasons[tuple(softmax.output)] = str(reason)
            continue
        attentions[attention.result.name] = attention
        covered.update(tuple(node.output) for node in chain)
    reasons = {outputs: reason for outputs, reason in reasons.items() if outputs not in covered}
    for site in [site for site in sites if tuple(site.node.output) not in covered]:
        try:
            imported = onnx_layers.imported(site, run)
        except UnsupportedError as reason:
            reasons[tuple(site.node.output)] = str(reason)
            continue
        layers[site.node.output[0]] = imported.layer
        network.left_out += imported.left_out
        covered.update(tuple(node.output) for node in imported.nodes)
    for node in model.graph.node:
        cause = reasons.get(tuple(node.output), "")
        if cause or not (tuple(node.output) in covered or graph.constants.issuperset(node.output)):
            network.left_out.append(LeftOut(node.op_type, cause))
        for inner in (inner for body in subgraphs(node) for inner in nested_nodes(body)):
            network.left_out.append(LeftOut(inner.op_type, f"it is inside a {node.op_type}"))
    results = [name for node in model.graph.node for name in node.output[:1] if name in layers]
    network.layers += [layers[name] for name in results]
    names = {name: network.layer_name(index) for index, name in enumerate(results)}
    network.graph = onnx_graph.read(model, feeds, onnx_needed.Found(attentions, names))


def read(path: Path, arguments: Sequence[str], pruning: Pruning | None) -> Network:
    network = Network(onnx_runtime.NAME)
    with blaming(f"{path}: can't read it as an ONNX model"):
        model = onnx_file.load(path)
        ports = [port(entry) for entry in model.graph.input]
    arrays = inputs.feeds(inputs.read_all(arguments), ports, network.notes)
    feeds = {entry.name: values for entry, values in zip(ports, arrays, strict=True)}

    with blaming(f"{path}: ONNX Runtime can't run it"):
        has_branch = onnx_needed.branches_on_values(model.graph)
        network.left_out += onnx_file.take_branches(model, feeds)
        if not onnx_file.is_quantised(model):
            require_finite_weights(model)
            folded = onnx_runtime.simplified(model, feeds)
            network.left_out += folded_products(model, folded)
            model = folded
        collect(model, feeds, pruning, network)
    if has_branch:
        network.graph = graph_builder.lacking(["If"])
    return network
