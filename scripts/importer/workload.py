"""Writes a network as a workload, as one graph, and as an archive of the tensors of both."""

import hashlib
import shlex
import tempfile
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from importer import graph_file
from importer.graph_file import entry_lines, printable
from importer.network import Keys, Network
from importer.tensors import Array, Tensor

WORKLOAD_FILE = "workload.yaml"
NETWORK_FILE = "network.yaml"
TENSOR_FILE = "tensors.npz"


def layer_names(network: Network) -> list[str]:
    return [network.layer_name(index) for index in range(len(network.layers))]


def layer_notes(network: Network) -> list[str]:
    names_by_note: dict[str, list[str]] = defaultdict(list)
    drifts = {}
    for name, layer in zip(layer_names(network), network.layers, strict=True):
        for note in layer.notes:
            names_by_note[note].append(name)
        if layer.drift is not None:
            drifts[name] = layer.drift
    notes = [f"{', '.join(names)}: {note}" for note, names in names_by_note.items()]
    if drifts:
        worst = max(drifts, key=drifts.__getitem__)
        notes.append(
            f"{len(drifts)} of {len(network.layers)} layers were quantised to int8, with ranges "
            f"from this input; {worst} is furthest from the float original, with an RMS error of "
            f"{drifts[worst]:.1%}"
        )
    return notes


def remarks(network: Network) -> list[str]:
    """Returns the notes, and every operator that is not in the workload."""
    by_reason: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in network.left_out:
        by_reason[entry.reason][entry.operator] += 1
    lines = [f"Note: {note}" for note in (*network.notes, *layer_notes(network))]
    for reason, counts in sorted(by_reason.items()):
        operators = ", ".join(f"{name} x {count}" for name, count in sorted(counts.items()))
        cause = f"because {reason}" if reason else "as the layers alone do not run them"
        lines.append(f"Left out, {cause}: {operators}")
    return [printable(line) for line in lines]


def table(network: Network) -> list[str]:
    """Returns a line for each layer: its operands' shapes and densities, and where it came from."""
    rows = []
    for name, layer in zip(layer_names(network), network.layers, strict=True):
        tensors = [value for value in layer.keys.values() if isinstance(value, Tensor)]
        operands = [
            f"{'x'.join(map(str, tensor.values.shape))} ({tensor.density():.0%} non-zero)"
            for tensor in tensors[:2]
        ]
        rows.append([name, layer.keys["op"], *operands, printable(layer.origin)[:60]])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


class Archive:
    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        self.keys_by_content: dict[object, str] = {}

    def store(self, value: Any, key: str, may_share: bool = False) -> Any:  # noqa: ANN401
        """Takes each tensor in `value`, and leaves a reference in its place."""
        if isinstance(value, dict):
            return {name: self.store(x, f"{key}_{name}", may_share) for name, x in value.items()}
        if not isinstance(value, Tensor):
            return value
        values = np.ascontiguousarray(value.values)
        content = values.dtype, values.shape, hashlib.sha256(values.data).digest()
        first = self.keys_by_content.setdefault(content, key)
        key = first if may_share else key
        self.arrays[key] = values
        reference: Keys = {"file": TENSOR_FILE, "key": key}
        if value.zero_point:
            reference["zero_point"] = value.zero_point
        if value.scale is not None:
            reference["scale"] = value.scale
        return reference


def write(network: Network, model: str, folder: Path) -> None:
    heading = printable(f"{model}, with inputs and expected results from {network.runtime}")
    lines = [f"# {line}" for line in (heading, *remarks(network))] + ["layers:"]
    archive = Archive()
    for name, layer in zip(layer_names(network), network.layers, strict=True):
        lines += entry_lines({"name": name, **archive.store(layer.keys, name)}, layer.origin)
    graph_lines = graph_file.lines(network.graph, partial(archive.store, may_share=True))
    texts = {WORKLOAD_FILE: lines, NETWORK_FILE: [f"# {heading}", *graph_lines]}

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".import-") as scratch:
        np.savez(Path(scratch, TENSOR_FILE), allow_pickle=False, **archive.arrays)
        for file, text in texts.items():
            Path(scratch, file).write_text("\n".join([*text, ""]), encoding="utf-8")
        for file in (TENSOR_FILE, *texts):
            Path(scratch, file).replace(folder / file)


def advice(network: Network, folder: Path) -> list[str]:
    layers, whole = (shlex.quote(str(folder / file)) for file in (WORKLOAD_FILE, NETWORK_FILE))
    lines = [f"Wrote {len(network.layers)} layers. Run them with: weft run {layers}"]
    if network.graph.unsupported:
        causes = printable("; ".join(network.graph.unsupported))
        return [*lines, f"The whole network can't run as one program. What stops it: {causes}"]
    return [*lines, f"Wrote the whole network. Run it as one program with: weft run {whole}"]
