"""A quantised TensorFlow Lite subgraph as one network."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from importer import products, requant, tflite_file, tflite_layers
from importer.errors import UnsupportedError, first_line
from importer.graph import Graph, Grid, View, offset_of
from importer.graph_builder import PROBABILITIES, Builder, Clamp, lacking
from importer.network import Keys
from importer.tensors import Array, Quantised
from importer.tflite_entries import Entry, indices, text
from importer.tflite_subgraph import Subgraph, described

# Each result depends on one value of each operand.
ELEMENTWISE = (
    *("ABS", "ADD", "COS", "DEQUANTIZE", "DIV", "ELU", "EXP", "GELU", "HARD_SWISH", "LEAKY_RELU"),
    *("LOG", "LOGISTIC", "MAXIMUM", "MINIMUM", "MUL", "NEG", "POW", "QUANTIZE", "RELU", "RELU6"),
    *("RELU_0_TO_1", "RELU_N1_TO_1", "RSQRT", "SIN", "SQRT", "SQUARE", "SQUARED_DIFFERENCE"),
    *("SUB", "TANH"),
)
Operator: TypeAlias = schema.OperatorT
Layers = dict[Operator, tuple[str, Keys] | UnsupportedError]  # each one's name and keys


class Translator:
    def __init__(self, subgraph: Subgraph, interpreter: Interpreter, layers: Layers) -> None:
        self.subgraph, self.interpreter, self.layers = subgraph, interpreter, layers
        self.tensors = subgraph.graph.tensors
        self.builder = Builder(channels_first=False)
        self.views: dict[int, View] = {}
        self.has_near_tie = False

    def values(self, index: int) -> Array:
        return self.subgraph.values(int(index), self.interpreter)

    def grid(self, index: int) -> Grid:
        tensor = described(self.tensors[index], self.values(index))
        if not isinstance(tensor, Quantised):
            raise UnsupportedError("it works on reals; quantise the whole model to int8")
        return Grid.of(tensor)

    def view(self, index: int) -> View:
        """Of 8-bit values."""
        grid = self.grid(index)
        if index in self.views:
            return replace(self.views[index], grid=grid)
        return self.builder.constant(self.values(index), grid)

    def clamp(self, operator: Operator, grid: Grid) -> Clamp:
        limits = tflite_layers.clamp_range(operator.builtinOptions)
        return requant.clamp_steps(limits, grid.scale, grid.zero_point)

    def result_shape(self, operator: Operator) -> tuple[int, ...]:
        return self.values(operator.outputs[0]).shape

    def product(self, operator: Operator, name: str) -> View:
        x, grid = self.view(operator.inputs[0]), self.grid(operator.outputs[0])
        layer, shape = self.layers[operator], self.result_shape(operator)
        if isinstance(layer, UnsupportedError):
            raise layer
        if any(index in self.views for index in indices(operator.inputs)[1:]):
            raise UnsupportedError("its weights or bias are not constant")
        layer_name, keys = layer
        self.has_near_tie |= "tolerance" in keys
        if "CONV" in name:
            result = self.builder.conv(x, keys, grid, shape)
        elif keys["op"] == "matmul":
            is_turned = getattr(operator.builtinOptions, "adjX", False)
            places = x.places.swapaxes(-1, -2) if is_turned else x.places
            rows = places.reshape(np.prod(shape) // shape[-1], -1)
            result = self.builder.dense(x.at(rows), keys, grid)
        else:
            raise UnsupportedError("it has a batch of weights")
        result.node.name = layer_name
        return result.at(result.places.reshape(shape))

    def run_on_levels(self, operator: Operator) -> Array:
        operands = []
        for index in indices(operator.inputs):
            tensor = copy.copy(self.tensors[index])
            values = self.views[index].levels if index in self.views else self.values(index).ravel()
            tensor.shape, tensor.shapeSignature = list(values.shape), None
            operands.append((tensor, values))
        code = self.subgraph.file.model.operatorCodes[operator.opcodeIndex]
        try:
            return tflite_file.run_alone(
                code, operator, operands, self.tensors[operator.outputs[0]]
            )
        except (RuntimeError, ValueError) as error:
            raise UnsupportedError(f"it fails on some int8 value ({first_line(error)})") from None

    def elementwise(self, operator: Operator, name: str) -> View:
        inputs, output = indices(operator.inputs), operator.outputs[0]
        first, *others = (self.views[index] for index in inputs if index in self.views)
        constants = (self.values(index) for index in inputs if index not in self.views)
        if all(map(first.shares_places, others)) and all(x.size == 1 for x in constants):
            levels = self.run_on_levels(operator)
            first = first.at(first.places.reshape(self.result_shape(operator)))
            if levels.dtype.kind == "f":
                return first.with_reals(levels, levels[np.isfinite(levels)])
            return replace(first, levels=levels, grid=self.grid(output))
        if name != "ADD":
            raise UnsupportedError("it is no function of one tensor alone")
        grid, (a, b) = self.grid(output), map(self.view, inputs)
        return self.builder.add(a, b, grid, self.clamp(operator, grid))

    def pool(self, operator: Operator, name: str) -> View:
        x, options = self.view(operator.inputs[0]), operator.builtinOptions
        size = [options.filterHeight, options.filterWidth]
        stride, totals = [options.strideH, options.strideW], [0, 0]
        if options.padding == schema.Padding.SAME:
            totals = products.same_totals(x.places.shape[1:3], size, stride, [1, 1])
        pad = [(max(total, 0) + odd) // 2 for odd in (0, 1) for total in totals]
        window: Keys = {"size": size, "stride": stride, "pad": pad}
        op = "max_pool" if name == "MAX_POOL_2D" else "average_pool"
        if op == "average_pool" and offset_of(x.levels.dtype):
            window["round_from"] = -128
        clamp = self.clamp(operator, self.grid(operator.outputs[0]))
        return self.builder.pool(op, x, window, self.result_shape(operator), x.grid, clamp)

    def reduce(self, operator: Operator, name: str) -> View:
        x, axes = self.view(operator.inputs[0]), self.setting(operator, 1).ravel().tolist()
        op, grid = (
            ("mean", self.grid(operator.outputs[0])) if name == "MEAN" else ("max_pool", x.grid)
        )
        return self.builder.reduce(op, x, axes, self.result_shape(operator), grid)

    def concat(self, operator: Operator, _name: str) -> View:
        views = [self.view(index) for index in indices(operator.inputs)]
        axis = getattr(operator.builtinOptions, "axis", 0)
        return self.builder.concat(views, axis, self.grid(operator.outputs[0]))

    def setting(self, operator: Operator, slot: int) -> Array:
        if operator.inputs[slot] in self.views:
            raise UnsupportedError("its settings depend on the input")
        return self.values(operator.inputs[slot])

    def pad(self, operator: Operator, _name: str) -> View:
        x, grid = self.view(operator.inputs[0]), self.grid(operator.outputs[0])
        has_fill = len(operator.inputs) > 2 and operator.inputs[2] >= 0
        fill = grid.codes(self.setting(operator, 2)).item() if has_fill else grid.zero_point
        return self.builder.pad(x, self.setting(operator, 1), fill)

    def move(self, operator: Operator, name: str) -> View:
        if operator.inputs[0] not in self.views:
            raise UnsupportedError("its settings depend on the input")
        x = self.views[operator.inputs[0]]
        places = x.places.transpose(self.setting(operator, 1)) if name == "TRANSPOSE" else x.places
        return x.at(places.reshape(self.result_shape(operator)))

    def softmax(self, operator: Operator, _name: str) -> View:
        x, grid = self.view(operator.inputs[0]), self.grid(operator.outputs[0])
        beta = float(getattr(operator.builtinOptions, "beta", 0))
        if grid.zero_point != PROBABILITIES.zero_point or beta <= 0:
            raise UnsupportedError(
                "its zero point is not the lowest value, or its beta not above 0"
            )
        return self.builder.softmax(x, beta)

    def input(self, name: str, index: int) -> View:
        """A real input is quantised as its first QUANTIZE does it."""
        values, quantised = self.values(index), index
        if values.dtype.kind == "f":
            readers = [one for one in self.subgraph.operators if index in indices(one.inputs)]
            names = {self.subgraph.file.operator_name(one) for one in readers}
            if names == {"QUANTIZE"}:
                quantised = readers[0].outputs[0]
        return self.builder.input(name, values, self.grid(quantised))

    def output(self, name: str, index: int) -> None:
        if index not in self.views:
            raise UnsupportedError("it is constant")
        values, view = self.values(index), self.views[index]
        on_steps = view.grid.values(view.grid.codes(view.levels), values.dtype)
        tolerance = int(not np.array_equal(on_steps, view.levels))
        # One step of a layer can be many of an output.
        self.builder.output(name, view, values, "any" if self.has_near_tie else tolerance)

    def translate(self, entry: Entry, operators: list[Operator]) -> Graph:
        graph, builder = self.subgraph.graph, self.builder
        try:
            for port, index in zip(entry.ports, indices(graph.inputs), strict=True):
                builder.origin = f"the input {port.name}"
                self.views[index] = self.input(port.name, index)
            for operator in operators:
                name, index = self.subgraph.file.operator_name(operator), operator.outputs[0]
                builder.origin = f"{name} {text(self.tensors[index].name)}"
                self.views[int(index)] = STEPS[name](self, operator, name)
            for port, index in zip(entry.results, indices(graph.outputs), strict=True):
                builder.origin = f"the output {port.name}"
                self.output(port.name, index)
        except UnsupportedError as reason:
            return Graph(unsupported=[f"{builder.origin}: {reason}"])
        return builder.finish()


STEPS: dict[str, Callable[[Translator, Operator, str], View]] = {
    **dict.fromkeys(ELEMENTWISE, Translator.elementwise),
    **dict.fromkeys(set(tflite_layers.SLOTS) - {"TRANSPOSE_CONV"}, Translator.product),
    **dict.fromkeys(("AVERAGE_POOL_2D", "MAX_POOL_2D"), Translator.pool),
    **dict.fromkeys(("MEAN", "REDUCE_MAX"), Translator.reduce),
    **dict.fromkeys(("PAD", "PADV2"), Translator.pad),
    **dict.fromkeys(("EXPAND_DIMS", "RESHAPE", "SQUEEZE", "TRANSPOSE"), Translator.move),
    "CONCATENATION": Translator.concat,
    "SOFTMAX": Translator.softmax,
}


def varying_operators(subgraph: Subgraph) -> list[Operator]:
    """Returns those whose results depend on the inputs' values, or on an earlier call's."""
    varying, operators = set(indices(subgraph.graph.inputs)), []
    for operator in subgraph.operators:
        name = subgraph.file.operator_name(operator)
        has_state = "VARIABLE" in name or "RANDOM" in name
        if has_state or (name != "SHAPE" and not varying.isdisjoint(indices(operator.inputs))):
            varying.update(indices(operator.outputs))
            operators.append(operator)
    return operators


def read(subgraph: Subgraph, entry: Entry, interpreter: Interpreter, layers: Layers) -> Graph:
    operators = varying_operators(subgraph)
    if missing := [
        name for name in map(subgraph.file.operator_name, operators) if name not in STEPS
    ]:
        return lacking(missing)
    return Translator(subgraph, interpreter, layers).translate(entry, operators)
