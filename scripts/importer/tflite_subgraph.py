"""Prunes one subgraph of a .tflite file, and reads its tensors and layers after a run."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from importer import layers, tflite_file, tflite_layers
from importer.errors import UnsupportedError
from importer.network import Layer
from importer.pruning import Pruning, pruned
from importer.tensors import Array, Quantised, require_bytes, require_values
from importer.tflite_entries import indices, text
from importer.tflite_file import File
from importer.tflite_layers import SLOTS

WORDS_OF_PRODUCTS = ("CONV_3D", "CONVOLUTION", "DOT_GENERAL", "LSTM", "RNN", "SVDF", "Convolution")


def described(tensor: schema.TensorT, values: Array) -> Quantised | Array:
    """Returns reals as they are, and integers with their scales."""
    require_values(values)
    if values.dtype.kind == "f":
        return values
    require_bytes(values)
    parameters = tensor.quantization
    if parameters and parameters.details:
        raise UnsupportedError("it is quantised in blocks")
    if not parameters or parameters.scale is None or not len(parameters.scale):
        raise UnsupportedError(f"it has a tensor of {values.dtype} that is not quantised")
    zero_point = indices(parameters.zeroPoint) or 0
    return Quantised.along(parameters.quantizedDimension, values, parameters.scale, zero_point)


class Subgraph:
    def __init__(self, file: File, index: int) -> None:
        self.file, self.index, self.graph = file, index, file.model.subgraphs[index]
        self.operators = self.graph.operators or []
        self.producers = {
            tensor: operator for operator in self.operators for tensor in indices(operator.outputs)
        }

    def producer(self, tensor: int, name: str) -> schema.OperatorT | None:
        operator = self.producers.get(tensor)
        return operator if operator and self.file.operator_name(operator) == name else None

    def reader(self, operator: schema.OperatorT, slot: int) -> tuple[schema.OperatorT, int]:
        """Returns where an operand is read in its stored type: here, or by a DEQUANTIZE before."""
        dequantiser = self.producer(int(operator.inputs[slot]), "DEQUANTIZE")
        return (dequantiser, 0) if dequantiser else (operator, slot)

    def constant(self, index: int) -> Array | None:
        densifier = self.producer(index, "DENSIFY")
        return self.file.constant(self.graph.tensors[densifier.inputs[0] if densifier else index])

    def prune(self, pruning: Pruning) -> None:
        """Other readers of the weights, such as a tied embedding, keep the old values."""
        for operator in self.operators:
            name = self.file.operator_name(operator)
            if name in SLOTS:
                x_axes, w_axes = tflite_layers.summed_axes(name, operator.builtinOptions)
                with suppress(UnsupportedError):
                    if not self.prune_input(operator, SLOTS[name][1], w_axes, pruning) and x_axes:
                        self.prune_input(operator, SLOTS[name][0], x_axes, pruning)

    def prune_input(
        self, operator: schema.OperatorT, slot: int, axes: Sequence[int], pruning: Pruning
    ) -> bool:
        reader, slot = self.reader(operator, slot)
        reader.inputs = indices(reader.inputs)
        tensor, values = self.graph.tensors[reader.inputs[slot]], self.constant(reader.inputs[slot])
        if values is not None:
            values = pruned(described(tensor, values), pruning, axes[0])
            reader.inputs[slot] = self.file.add_constant(self.graph, tensor, values)
        return values is not None

    def values(self, index: int, interpreter: Interpreter) -> Array:
        constant = self.constant(index)
        if constant is not None:
            return constant
        tensor = self.graph.tensors[index]
        if tflite_file.TYPE_NAMES[tensor.type] != tflite_file.dtype_of(tensor).name:
            raise UnsupportedError("it has an activation of fewer than 8 bits")
        try:
            return np.asarray(interpreter.get_tensor(index, self.index))
        except ValueError:
            # LiteRT gives an empty tensor no memory.
            raise UnsupportedError("it has an empty tensor, and so nothing to multiply") from None

    def operand(
        self, operator: schema.OperatorT, slot: int, axes: tuple[int, ...], interpreter: Interpreter
    ) -> layers.Operand:
        reader, slot = self.reader(operator, slot)
        index = int(reader.inputs[slot])
        tensor, values = self.graph.tensors[index], self.values(index, interpreter)
        is_constant = bool(self.file.stored_bytes(tensor).size or self.producer(index, "DENSIFY"))
        return layers.Operand(
            described(tensor, values), axes or tuple(range(values.ndim)), is_constant
        )

    def layer(self, operator: schema.OperatorT, name: str, interpreter: Interpreter) -> Layer:
        if name not in SLOTS:
            has_products = any(word in name for word in WORDS_OF_PRODUCTS)
            raise UnsupportedError("the importer can't reach its products" if has_products else "")
        options, (x_slot, w_slot, bias_slot) = operator.builtinOptions, SLOTS[name]
        x_axes, w_axes = tflite_layers.summed_axes(name, options)
        others = {
            slot: self.values(index, interpreter)
            for slot, index in enumerate(indices(operator.inputs))
            if index >= 0 and slot not in (x_slot, w_slot)
        }
        output = self.graph.tensors[operator.outputs[0]]
        result = self.values(int(operator.outputs[0]), interpreter)

        def rerun(x: Array, w: Array) -> Array:
            given = others | {x_slot: x, w_slot: w}
            operands = [
                (tflite_file.plain_tensor(given[slot]), given[slot]) if slot in given else None
                for slot in range(len(operator.inputs))
            ]
            code = self.file.model.operatorCodes[operator.opcodeIndex]
            return tflite_file.run_alone(code, operator, operands, tflite_file.plain_tensor(result))

        is_sparse = self.graph.tensors[operator.inputs[w_slot]].sparsity is not None
        call = layers.Call(
            self.operand(operator, x_slot, x_axes, interpreter),
            self.operand(operator, w_slot, w_axes, interpreter),
            partial(tflite_layers.product, name, options, result.shape),
            described(output, result),
            rerun,
            others.get(bias_slot),
            tflite_layers.clamp_range(options),
            rounds_once=name == "FULLY_CONNECTED" and not is_sparse,
        )
        layer = layers.layer(f"{name} {text(output.name)}", call)
        return tflite_layers.allowing_for_ties(layer, call) if call.rounds_once else layer
