"""An ONNX graph as one int8 network. What the model leaves real is calibrated on its input."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import onnx

from importer import (
    onnx_geometry,
    onnx_layers,
    onnx_operands,
    onnx_runtime,
    onnx_sites,
    products,
    quantising,
    requant,
)
from importer.errors import UnsupportedError
from importer.graph import WHOLE_RANGE, Graph, Grid, View, row_major
from importer.graph_builder import PROBABILITIES, Builder, lacking
from importer.network import Keys
from importer.onnx_attention import Attention
from importer.onnx_grids import HEADROOM, QUANTISERS, RESHAPES, Grids, Node
from importer.onnx_needed import Found, needed_nodes
from importer.onnx_runtime import Run, Tensors
from importer.onnx_sites import attributes, input_at
from importer.tensors import BYTE_TYPES, Array, Quantised, Tensor, collapsed

# Each result depends on one value of each operand.
ELEMENTWISE = (
    *("Abs", "Add", "BatchNormalization", "Cast", "Celu", "Clip", "Cos", "DequantizeLinear", "Div"),
    *("Elu", "Erf", "Exp", "FastGelu", "Gelu", "HardSigmoid", "HardSwish", "LeakyRelu", "Log"),
    *("Max", "Min", "Mish", "Mul", "Neg", "PRelu", "Pow", "QuantizeLinear", "QuickGelu"),
    *("Reciprocal", "Relu", "Selu", "Sigmoid", "Sin", "Softplus", "Softsign", "Sqrt", "Sub"),
    *("Sum", "Swish", "Tanh"),
)
LARGEST_GAIN = 255.5


def as_image(x: View) -> View:
    """From [N, C, H, W] or [N, C, W] to [N, H, W, C]."""
    if x.places.ndim not in (3, 4):
        raise UnsupportedError("it has more than two spatial ranks")
    return x.at(np.moveaxis(x.places.reshape(*x.places.shape[:2], -1, x.places.shape[-1]), 1, 3))


def image_shape(shape: Sequence[int]) -> tuple[int, ...]:
    return shape[0], shape[2] if len(shape) == 4 else 1, shape[-1], shape[1]


def from_image(x: View, shape: Sequence[int]) -> View:
    return x.at(np.moveaxis(x.places, 3, 1).reshape(shape))


def stand_in(x: View) -> Quantised:
    """A layer's keys need only the shape and the grid of its input."""
    return Quantised.along(0, np.zeros(x.places.shape, np.int8), x.grid.scale, x.grid.zero_point)


def requant_keys(product: products.Product, bias: Array, grid: Grid, clamp: requant.Range) -> Keys:
    """`bias` is real."""
    steps = np.rint(np.divide(bias, product.sum_scales, np.zeros(len(bias)), where=bias != 0))
    if not np.all(np.abs(steps) < 2**31):
        raise UnsupportedError("its bias does not fit int32")
    result = Quantised.along(0, np.zeros(1, np.int8), grid.scale, grid.zero_point)
    keys = requant.result_keys(product.sum_scales, result, clamp, rounds_once=True)
    return product.keys | {"bias": Tensor(steps.astype(np.int32))} | keys


class Translator(Grids):
    def __init__(self, run: Run, found: Found) -> None:
        super().__init__(run)
        self.run, self.found = run, found
        self.builder = Builder(channels_first=True)

    def shape(self, node: Node) -> tuple[int, ...]:
        return self.tensors[node.output[0]].shape

    def setting(self, node: Node, slot: int) -> Array | None:
        if input_at(node, slot) in self.views:
            raise UnsupportedError("its weights or settings depend on the input")
        return self.tensors.get(input_at(node, slot))

    def view(self, name: str) -> View:
        """Of reals."""
        values = self.tensors[name]
        if values.dtype.kind != "f":
            raise UnsupportedError(f"it works on {values.dtype}")
        if name in self.views:
            return self.views[name]
        own = onnx_operands.dequantised(self.graph.source(name), values, self.run)
        grid = Grid.of(own) if own and own.is_uniform() else Grid.spanning(values)
        return self.builder.constant(values, grid)

    def weights(self, site: onnx_sites.Site, x: View, bias: Array) -> tuple[Quantised, Array]:
        """Also returns the error that rounding them adds to each result."""
        operand, node = onnx_operands.operand(site, "B", self.run), site.node
        result = self.tensors[node.output[0]]
        if own := operand.integers():
            return own, np.zeros(result.shape)
        least_scale = float(np.abs(bias).max()) / x.grid.scale / 2**30
        w = quantising.by_channel(operand.real(), operand.summed_axes, least_scale)
        if onnx_sites.is_conv(node):
            w = quantising.keeping_sums(w, operand.real())
        if "activation" in attributes(node):
            return w, np.zeros(result.shape)
        return w, onnx_layers.rerun(
            [node], self.run, self.tensors[node.input[0]], w.real()
        ) - result

    def bias_after(self, node: Node) -> tuple[str, Array | None]:
        """MatMul has no bias of its own. Returns the result's name after any Add of one, and it."""
        name, channels = node.output[0], self.shape(node)[-1]
        if node.op_type == "MatMul" and (user := self.sole_user(name, "Add")):
            other = user.input[user.input[0] == name]
            if other in self.graph.constants and self.tensors[other].shape == (channels,):
                return user.output[0], self.tensors[other]
        return name, None

    def product(self, node: Node) -> View:
        site, shape, name = self.graph.site(node), self.shape(node), node.output[0]
        x, w_values = self.view(node.input[0]), self.setting(node, 1)
        if onnx_layers.without_misfits(site, self.tensors)[1]:
            raise UnsupportedError("it does more than add a number to each channel, and clamp")
        if w_values is None or not shape or (not onnx_sites.is_conv(node) and w_values.ndim != 2):
            raise UnsupportedError("its weights are not one matrix")
        self.setting(node, 2)
        own_bias = onnx_layers.bias_of(site, node, self.tensors, len(shape))
        bias = np.zeros(1) if own_bias is None else own_bias
        w, errors = self.weights(site, x, bias)
        product = onnx_geometry.product(node, shape, stand_in(x), w)
        # The mean of those errors is taken out of the bias.
        errors = np.moveaxis(product.arrange(errors), 1, 0)
        bias = product.channel_values(bias, shape) - errors.reshape(len(errors), -1).mean(axis=1)
        last, addend = self.bias_after(node)
        if addend is not None:
            bias = bias + addend
        grid, clamp = self.ending(last)
        if "activation" in attributes(node):
            grid, clamp = self.grid_for(name), onnx_layers.clamp_range(node, None, self.tensors)
        keys = requant_keys(product, bias, grid, clamp)
        if onnx_sites.is_conv(node):
            result = from_image(
                self.builder.conv(as_image(x), keys, grid, image_shape(shape)), shape
            )
        else:
            places = x.places.transpose(onnx_geometry.matrix_order(node, "A", x.places.ndim))
            result = self.builder.dense(x.at(places.reshape(-1, places.shape[-1])), keys, grid)
        result.node.name = self.found.layer_names.get(name, "")
        self.views[last] = result.at(result.places.reshape(shape))
        return self.views[last]

    def attention(self, attention: Attention) -> View:
        if any(len(parts) > 1 for parts in attention.operands.values()):
            raise UnsupportedError("it has a cache of keys")
        if any(name in self.views for name in attention.mask_names):
            raise UnsupportedError("its mask depends on the input")
        parts = [(self.view(part.name), part) for (part,) in attention.operands.values()]
        q, k, v = (view.at(part.arrange(view.places)) for view, part in parts)
        # A mean of many values is far smaller than they are. The gain has 9 bits.
        values, ends = (
            self.tensors[attention.result.name],
            v.grid.values(np.array(WHOLE_RANGE), "f"),
        )
        pairs = zip(ends, (values.min() * HEADROOM, values.max() * HEADROOM), strict=True)
        room = min([LARGEST_GAIN, *(float(end / used) for end, used in pairs if end * used > 0)])
        fraction, exponent = np.frexp(max(room, 1))
        gain = float(np.ldexp(np.floor(fraction * 512) / 512, exponent))
        grid = replace(v.grid, scale=v.grid.scale / gain)
        result = self.builder.attention(q, k, v, attention.keys(), grid)
        result.node.name = self.found.layer_names[attention.result.name]
        stored = attention.result.arrange(row_major(values.shape))
        return result.at(np.argsort(stored, axis=None).reshape(values.shape))

    def look_up(self, node: Node, x: View) -> View:
        changed = {name: self.views[name].levels for name in node.input if name in self.views}
        if node.op_type == "Cast" and self.tensors[node.output[0]].dtype != np.float32:
            raise UnsupportedError("it casts to another type than float32")
        levels = self.run.alone([node], changed, node.output[0]).ravel()
        x = x.at(x.places.reshape(self.shape(node)))
        if node.op_type in QUANTISERS:
            return replace(x, levels=levels, grid=self.own_grid(node))
        if levels.dtype.kind != "f":
            raise UnsupportedError(f"it works on {levels.dtype}")
        # A clamp's limit need not lie on a step, and the nearest one has been taken already.
        if node.op_type == "Clip" and np.abs(levels - x.levels).max() <= x.grid.scale / 2:
            return x
        return x.with_reals(levels, self.tensors[node.output[0]])

    def by_channel(self, node: Node, name: str) -> View:
        """A gain and an offset for each channel are a depthwise convolution."""
        x, shape = self.view(name), self.shape(node)
        offset, at_one = (
            self.run.alone([node], {name: np.full(shape, value, np.float32)}, node.output[0])
            for value in (0, 1)
        )
        gain, offset = np.broadcast_arrays(collapsed(at_one - offset), collapsed(offset))
        if x.places.shape != shape or gain.size != max(gain.shape):
            raise UnsupportedError("its constant varies along several ranks")
        axis, channels = int(np.argmax(gain.shape)), gain.size
        order = (*(rank for rank in self.builder.order_of(x) if rank != axis), axis)
        stored = x.places.transpose(order)
        if channels == 1:
            channels = shape[axis]
        gain, offset = (np.broadcast_to(part.ravel(), channels) for part in (gain, offset))
        image = stored if stored.ndim == 4 else stored.reshape(1, -1, 1, channels)
        least_scale = float(np.abs(offset).max()) / x.grid.scale / 2**30
        w = quantising.by_channel(gain.reshape(-1, 1, 1, 1), (1, 2, 3), least_scale)
        product = products.conv(
            stand_in(x.at(np.moveaxis(image, 3, 1))), w, [1, 1], [1, 1], [0] * 4
        )
        grid, clamp = self.ending(node.output[0])
        keys = requant_keys(product, offset, grid, clamp)
        result = self.builder.conv(x.at(image), keys, grid, image.shape)
        return result.at(result.places.reshape(stored.shape).transpose(np.argsort(order)))

    def elementwise(self, node: Node) -> View:
        op, names = node.op_type, [name for name in node.input if name in self.views]
        first, *others = (self.views[name] for name in names)
        constants = [self.tensors[name] for name in node.input if name and name not in names]
        is_scalar = op != "BatchNormalization" and all(x.size == 1 for x in constants)
        if is_scalar and all(map(first.shares_places, others)):
            return self.look_up(node, first)
        is_linear = op in ("Mul", "Sub") or (
            op in ("BatchNormalization", "Div") and node.input[0] in names
        )
        is_bias = op == "Add" and any(x.size == max(x.shape, default=1) for x in constants)
        if (is_linear or is_bias) and not others:
            return self.by_channel(node, names[0])
        if op not in ("Add", "Sum") or len(node.input) != 2:
            raise UnsupportedError("it is no function of one tensor alone")
        a, b = map(self.view, node.input)
        return self.builder.add(a, b, *self.clamped_ending(node.output[0]))

    def pool(self, node: Node) -> View:
        keys, shape, x = attributes(node), self.shape(node), as_image(self.view(node.input[0]))
        if max(keys.get("dilations", [1])) > 1:
            raise UnsupportedError("its window is dilated")
        ranks, lead = len(shape) - 2, 4 - len(shape)
        size, stride = (
            [1] * lead + keys.get(key, [1] * ranks) for key in ("kernel_shape", "strides")
        )
        pads = np.pad(np.reshape(keys.get("pads", [0] * 2 * ranks), (2, -1)), ((0, 0), (lead, 0)))
        result = image_shape(shape)
        totals = (np.array(result[1:3]) - 1) * stride + size - x.places.shape[1:3]
        if keys.get("auto_pad") in onnx_geometry.SAME:
            if totals.min() < -1:
                raise UnsupportedError("its auto_pad skips part of the input")
            before = (np.maximum(totals, 0) + (keys["auto_pad"] == b"SAME_LOWER")) // 2
            pads = np.array([before, np.maximum(totals - before, 0)])
        after = np.maximum(totals - pads[0], 0)  # which `ceil_mode` can make more than `pads`
        window: Keys = {"size": size, "stride": stride, "pad": [*pads[0].tolist(), *after.tolist()]}
        op, grid = "max_pool", x.grid
        if node.op_type == "AveragePool":
            wanted, is_padded = self.grid_for(node.output[0]), any(window["pad"])
            if keys.get("count_include_pad") and np.any(after > pads[1]) and pads.any():
                raise UnsupportedError("it counts only a part of its padding")
            counts_padding = keys.get("count_include_pad") and pads.any()
            op, grid = (
                ("mean", wanted)
                if counts_padding or (not is_padded and wanted != grid)
                else ("average_pool", grid)
            )
            window |= {} if op == "mean" else {"round_from": grid.zero_point}
        return from_image(self.builder.pool(op, x, window, result, grid, WHOLE_RANGE), shape)

    def reduce(self, node: Node) -> View:
        x, keys, given = self.view(node.input[0]), attributes(node), self.setting(node, 1)
        axes = keys.get("axes", []) if given is None else given.tolist()
        if not axes and keys.get("noop_with_empty_axes"):
            return x
        axes = axes or range(2 if "Global" in node.op_type else 0, x.places.ndim)
        op, grid = (
            ("max_pool", x.grid)
            if "Max" in node.op_type
            else ("mean", self.grid_for(node.output[0]))
        )
        return self.builder.reduce(op, x, axes, self.shape(node), grid)

    def concat(self, node: Node) -> View:
        views = [self.view(name) for name in node.input if self.tensors[name].size]
        is_free = not any(user.op_type in QUANTISERS for user in self.users(node.output[0]))
        is_alike = len({view.grid for view in views}) == 1
        grid = views[0].grid if is_free and is_alike else self.grid_for(node.output[0])
        return self.builder.concat(views, attributes(node)["axis"], grid)

    def pad(self, node: Node) -> View:
        x, (pads, fill, axes) = (
            self.view(node.input[0]),
            (self.setting(node, slot) for slot in (1, 2, 3)),
        )
        if pads is None or attributes(node).get("mode", b"constant") != b"constant":
            raise UnsupportedError("it pads with no constant")
        fill = np.zeros(1) if fill is None else fill
        if not np.all(np.abs(x.grid.values(x.grid.codes(fill), "f") - fill) <= x.grid.scale):
            raise UnsupportedError("it pads with a value outside its input's range")
        margins = np.zeros((x.places.ndim, 2), int)
        margins[slice(None) if axes is None else axes] = pads.reshape(2, -1).T
        return self.builder.pad(x, margins, x.grid.codes(fill).item())

    def move(self, node: Node) -> View:
        if node.input[0] not in self.views:
            raise UnsupportedError("its weights or settings depend on the input")
        x = self.views[node.input[0]]
        if node.op_type == "Transpose":
            return x.at(x.places.transpose(attributes(node).get("perm")))
        return x.at(x.places.reshape(self.shape(node)))

    def softmax(self, node: Node) -> View:
        x, shape = self.view(node.input[0]), self.shape(node)
        opsets = (x.version for x in self.run.model.opset_import if x.domain in ("", "ai.onnx"))
        if max(opsets) < 13:  # which takes all ranks from the axis on
            rows = x.places.reshape(*shape[: attributes(node).get("axis", 1)], -1)
            return self.builder.softmax(x.at(rows), 1).at(row_major(shape))
        axis = attributes(node).get("axis", -1)
        result = self.builder.softmax(x.at(np.moveaxis(x.places, axis, -1)), 1)
        return result.at(np.moveaxis(result.places, -1, axis))

    def output(self, name: str) -> None:
        if name not in self.views:
            raise UnsupportedError("it is constant")
        view, values = self.views[name], self.tensors[name]
        if view.node.op == "softmax" and values.dtype not in BYTE_TYPES:
            # A quantiser after it only rounds what has been rounded already.
            plain = View.of(view.node, np.float32, view.places)
            if np.abs(plain.levels - view.levels).max() <= 1.5 * PROBABILITIES.scale:
                view = plain
        self.builder.output(name, view, values, "any")

    def translate(self, feeds: Tensors, nodes: Sequence[Node]) -> Graph:
        builder = self.builder
        try:
            for name, values in feeds.items():
                builder.origin = f"the input {name}"
                self.views[name] = builder.input(name, values, self.grid_for(name), rounding="even")
            for node in nodes:
                name = node.output[0]
                builder.origin = f"{node.op_type} {node.name or name}"
                if attention := self.found.attentions.get(name):
                    builder.origin = attention.origin()
                    self.views[name] = self.attention(attention)
                elif any(x and x not in self.tensors for x in (*node.input, name)):
                    raise UnsupportedError("it has a tensor of a type that NumPy lacks")
                elif any(self.users(x) or x in self.results for x in node.output[1:] if x):
                    raise UnsupportedError("it has several results")
                elif name not in self.views:
                    self.views[name] = STEPS[node.op_type](self, node)
            for name in self.results:
                builder.origin = f"the output {name}"
                self.output(name)
        except UnsupportedError as reason:
            return Graph(unsupported=[f"{builder.origin}: {reason}"])
        return builder.finish()


STEPS: dict[str, Callable[[Translator, Node], View]] = {
    **dict.fromkeys(ELEMENTWISE, Translator.elementwise),
    **dict.fromkeys(
        ("Conv", "Gemm", "MatMul", *onnx_sites.REAL_OPERATORS_OF_RUNTIME), Translator.product
    ),
    **dict.fromkeys(("AveragePool", "MaxPool"), Translator.pool),
    **dict.fromkeys(
        ("GlobalAveragePool", "GlobalMaxPool", "ReduceMax", "ReduceMean"), Translator.reduce
    ),
    **dict.fromkeys((*RESHAPES, "Transpose"), Translator.move),
    "Concat": Translator.concat,
    "Pad": Translator.pad,
    "Softmax": Translator.softmax,
}


def read(model: onnx.ModelProto, feeds: Tensors, found: Found) -> Graph:
    nodes, graph = needed_nodes(model.graph, found), onnx_sites.Graph(model.graph)
    plain = [node for node in nodes if node.output[0] not in found.attentions]
    if missing := [
        x.op_type for x in plain if x.op_type not in STEPS or x.domain not in onnx_sites.DOMAINS
    ]:
        return lacking(missing)
    names = {name for node in plain for name in node.input} | {node.output[0] for node in nodes}
    names.update(
        x.name
        for one in found.attentions.values()
        for parts in one.operands.values()
        for x in parts
    )
    names.update([name for operand in names for name in graph.source(operand).tensor_names()])
    run = Run(model, onnx_runtime.evaluate(model, feeds, names) | feeds)
    return Translator(run, found).translate(feeds, nodes)
