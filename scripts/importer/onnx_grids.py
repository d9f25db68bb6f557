"""The int8 steps of each tensor of an ONNX graph, from the nodes that follow it and its values."""

from typing import TypeAlias

import numpy as np
import onnx

from importer import onnx_layers, onnx_sites, requant
from importer.errors import UnsupportedError
from importer.graph import Grid, View, offset_of
from importer.graph_builder import Clamp
from importer.onnx_runtime import Run
from importer.onnx_sites import input_at
from importer.tensors import Quantised

RESHAPES = ("Dropout", "Flatten", "Identity", "Reshape", "Squeeze", "Unsqueeze")
QUANTISERS = ("QuantizeLinear", "DequantizeLinear")
HEADROOM = 1.25  # for inputs other than the one that calibrates
Node: TypeAlias = onnx.NodeProto


class Grids:
    def __init__(self, run: Run) -> None:
        self.tensors = run.tensors
        self.graph = onnx_sites.Graph(run.model.graph)
        self.results = [entry.name for entry in run.model.graph.output]
        self.views: dict[str, View] = {}  # of the tensors that have been translated

    def users(self, name: str) -> list[Node]:
        return [node for node in self.graph.consumers[name] if node.op_type != "Shape"]

    def sole_user(self, name: str, *operators: str) -> Node | None:
        users = self.users(name)
        is_sole = len(users) == 1 and name not in self.results
        return users[0] if is_sole and users[0].op_type in operators else None

    def own_grid(self, quantiser: Node) -> Grid:
        stored = (
            quantiser.output[0] if quantiser.op_type == "QuantizeLinear" else quantiser.input[0]
        )
        scale, zero_point = (self.tensors.get(input_at(quantiser, slot), 0) for slot in (1, 2))
        if stored not in self.tensors:
            raise UnsupportedError("it has an activation of a type that NumPy lacks")
        return Grid.of(Quantised.along(1, self.tensors[stored], scale, zero_point))

    def grid_for(self, name: str) -> Grid:
        """Returns that of the quantiser that the tensor goes to, or else spans its values."""
        values, last = self.tensors[name], name
        while user := self.sole_user(last, *RESHAPES, "Transpose"):
            last = user.output[0]
        users = self.users(last)
        if users and all(user.op_type in QUANTISERS for user in users):
            return self.own_grid(users[0])
        if values.dtype.kind != "f":
            return Grid(1, -offset_of(values.dtype))
        return Grid.spanning(np.maximum(values * HEADROOM, self.lowest_that_matters(name)))

    def lowest_that_matters(self, name: str) -> float:
        """Before an Add and a Relu, what the other operand can't lift above 0 needs no steps."""
        add = self.sole_user(name, "Add")
        if add is None or self.sole_user(add.output[0], "Relu") is None:
            return -np.inf
        other = add.input[add.input[0] == name]
        return -float(
            (self.views[other].levels if other in self.views else self.tensors[other]).max()
        )

    def ending(self, name: str) -> tuple[Grid, requant.Range]:
        """Takes in a clamp that follows, which then has nothing left to do."""
        clamp = self.sole_user(name, "Relu", "Clip")
        if clamp is None or not self.graph.constants.issuperset(clamp.input[1:]):
            return self.grid_for(name), requant.UNCLAMPED
        return self.grid_for(clamp.output[0]), onnx_layers.clamp_range(clamp, clamp, self.tensors)

    def clamped_ending(self, name: str) -> tuple[Grid, Clamp]:
        grid, clamp = self.ending(name)
        return grid, requant.clamp_steps(clamp, grid.scale, grid.zero_point)
