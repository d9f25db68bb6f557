"""Prunes and runs a .tflite file, and collects the layers of all its subgraphs."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from importer import inputs, tflite_entries, tflite_graph
from importer.errors import UnsupportedError, blaming
from importer.network import LeftOut, Network
from importer.pruning import Pruning
from importer.tflite_file import IDENTIFIER, File
from importer.tflite_subgraph import Subgraph


def collect(subgraph: Subgraph, interpreter: Interpreter, network: Network) -> tflite_graph.Layers:
    found: dict[schema.OperatorT, int | UnsupportedError] = {}
    for operator in subgraph.operators:
        name = subgraph.file.operator_name(operator)
        try:
            network.layers.append(subgraph.layer(operator, name, interpreter))
            found[operator] = len(network.layers) - 1
        except UnsupportedError as reason:
            network.left_out.append(LeftOut(name, str(reason)))
            found[operator] = reason
    return {
        operator: (network.layer_name(at), network.layers[at].keys) if isinstance(at, int) else at
        for operator, at in found.items()
    }


def read(path: Path, arguments: Sequence[str], pruning: Pruning | None) -> Network:
    network = Network(f"LiteRT {version('ai-edge-litert')}'s reference kernels")
    with blaming(f"{path}: can't read it as a TensorFlow Lite model"):
        content = path.read_bytes()
        if content[4:8] != IDENTIFIER:
            raise ValueError(f"bytes 4 to 7 are not {IDENTIFIER.decode()}")
    with blaming(f"{path}: the model is cut short or damaged"):
        file = File(content)
        entries = tflite_entries.expose(file.model)
        subgraphs = [Subgraph(file, index) for index in range(len(file.model.subgraphs))]
        if pruning:
            for subgraph in subgraphs:
                subgraph.prune(pruning)

    reasons = dict.fromkeys(range(len(subgraphs)), "it is inside a loop, branch or call")
    with blaming(f"{path}: LiteRT can't run it"):
        interpreter, arrays = file.interpreter(), inputs.read_all(arguments)
        for entry, failure in tflite_entries.run(interpreter, entries, arrays, network.notes):
            if failure:
                reasons[entry.index] = failure
            else:
                subgraph = subgraphs[entry.index]
                found = collect(subgraph, interpreter, network)
                del reasons[entry.index]
                if len(entries) == 1:
                    network.graph = tflite_graph.read(subgraph, entry, interpreter, found)
        for index, reason in reasons.items():
            names = map(file.operator_name, subgraphs[index].operators)
            network.left_out += [LeftOut(name, reason) for name in names]
    if len(entries) > 1:
        network.graph.unsupported.append("the model has several signatures")
    return network
