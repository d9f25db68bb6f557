"""Builds a graph from a model's operators, in the model's own shapes and order of ranks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import prod

import numpy as np

from importer import transposing
from importer.errors import UnsupportedError
from importer.graph import CODES, WHOLE_RANGE, Graph, Grid, Node, Shape, View, offset_of, row_major
from importer.network import Keys
from importer.tensors import Array, Tensor

Clamp = tuple[int, int]
CHANNELS_LAST = (0, 2, 3, 1)
PROBABILITIES = Grid(1 / 256, -128)
MOST_POOLED = 2**16 - 1


def lacking(operators: Iterable[str]) -> Graph:
    counts = Counter(operators)
    return Graph(unsupported=[f"{name} x {count}" for name, count in sorted(counts.items())])


def port_type(values: Array) -> str:
    if values.ndim == 0 or values.ndim > transposing.MOST_RANKS or values.size == 0:
        raise UnsupportedError(f"it has the shape {list(values.shape)}")
    if values.dtype.name not in ("int8", "uint8", "float32"):
        raise UnsupportedError(f"it holds {values.dtype}, not int8, uint8 or float32")
    if not np.isfinite(values).all():
        raise UnsupportedError("it has a value that is not finite")
    return values.dtype.name


def clamp_keys(clamp: Clamp) -> Keys:
    return {} if clamp == WHOLE_RANGE else {"clamp": list(clamp)}


def in_order(node: Node, order: Sequence[int]) -> Array:
    """Returns the places of a tensor that, transposed by `order`, is the node."""
    return row_major(node.shape).transpose(np.argsort(order))


class Builder:
    """A result's view has the type of the first operand's."""

    def __init__(self, channels_first: bool) -> None:
        self.channels_first = channels_first
        self.nodes: list[Node] = []
        self.outputs: list[tuple[Node, Keys]] = []
        self.origin = ""  # of the nodes that are added next
        self.shared: dict[object, Node] = {}

    def add_node(self, node: Node) -> Node:
        node.origin = self.origin
        self.nodes.append(node)
        return node

    def derive(self, source: Node, detail: object, node: Node) -> Node:
        """All who read a node in the same way share the node that this takes."""
        return self.shared.setdefault((source, node.op, node.shape, node.grid, detail), node)

    def reshaped(self, node: Node, shape: Shape, grid: Grid) -> Node:
        node = next(node.sources()) if node.op == "reshape" else node
        if (node.shape, node.grid) == (shape, grid):
            return node
        keys: Keys = {"shape": list(shape)}
        keys |= {} if grid == node.grid else {"output_scale": grid.scale}
        return self.derive(
            node, (), Node("reshape", {"input": node}, keys, shape, grid, node.reach)
        )

    def moved(self, node: Node, places: Array) -> Node:
        if isinstance(tensor := node.keys.get("tensor"), Tensor) and node.op == "constant":
            keys: Keys = {"tensor": replace(tensor, values=tensor.values.ravel()[places])}
            return replace(node, keys=keys, shape=places.shape)
        if places.size != prod(node.shape) or not transposing.is_in_order(places):
            before, order = transposing.transposition(node.shape, places)
            node = self.reshaped(node, before, node.grid)
            after, keys = tuple(before[rank] for rank in order), {"order": list(order)}
            turned = Node("transpose", {"input": node}, keys, after, node.grid, node.reach)
            node = self.derive(node, order, turned)
        return self.reshaped(node, places.shape, node.grid)

    def mapped(self, node: Node, view: View) -> Node:
        codes, grid = view.grid.codes(view.levels), view.grid
        is_kept = np.array_equal(codes, np.clip(CODES, *node.reach))
        if is_kept and grid.zero_point == node.grid.zero_point:
            return self.reshaped(node, node.shape, grid)
        keys, reach = {"table": Tensor(codes), **grid.keys()}, (int(codes.min()), int(codes.max()))
        table = Node("table", {"input": node}, keys, node.shape, grid, reach)
        return self.derive(node, codes.tobytes(), table)

    def read(self, view: View, places: Array) -> Node:
        """Returns a node that holds the view's values at `places`, on the view's grid."""
        if view.node.op in ("input", "constant"):  # which are moved for free
            return self.mapped(self.moved(view.node, places), view)
        return self.moved(self.mapped(view.node, view), places)

    def order_of(self, view: View) -> Shape:
        """Returns the order of ranks in which the view is cheapest to read."""
        ranks = view.places.ndim
        preferred = CHANNELS_LAST if self.channels_first and ranks == 4 else tuple(range(ranks))
        if view.node.op in ("input", "constant"):
            return preferred
        return transposing.storage_order(view.places, preferred)

    def leader(self, views: Sequence[View]) -> View:
        """The one that the others follow, since its layout is least free."""
        return min(views, key=lambda view: {"input": 1, "constant": 2}.get(view.node.op, 0))

    def input(self, name: str, values: Array, grid: Grid, **keys: object) -> View:
        tensor = Tensor(values, grid.zero_point + offset_of(values.dtype), grid.scale)
        keys = {"type": port_type(values), "tensor": tensor, **keys}
        node = self.add_node(Node("input", {}, keys, values.shape, grid, name=name))
        return View.of(node, values.dtype)

    def constant(self, values: Array, grid: Grid) -> View:
        keys: Keys = {"tensor": Tensor(grid.codes(values), grid.zero_point, grid.scale)}
        return View.of(Node("constant", {}, keys, values.shape, grid), values.dtype)

    def product(self, op: str, x: Node, keys: Keys, shape: Shape, grid: Grid) -> Node:
        """`keys` are those of a workload's layer."""
        operand = "input" if op == "conv" else "a"
        others = ("op", operand, "expect", "tolerance")
        own = {key: value for key, value in keys.items() if key not in others}
        own["output_scale"] = grid.scale
        low, high = keys["requant"]["clamp"]
        return self.add_node(Node(op, {operand: x}, own, shape, grid, (low, high)))

    def conv(self, x: View, keys: Keys, grid: Grid, shape: Shape) -> View:
        """Both `x` and `shape` are [N, H, W, C]."""
        batch, height, width, channels = x.places.shape
        if keys["input"].values.shape != (batch, channels, height, width):
            raise UnsupportedError("its layer needs an input that is cropped or repeated")
        node = self.product("conv", self.read(x, x.places), keys, shape, grid)
        return View.of(node, x.levels.dtype)

    def dense(self, x: View, keys: Keys, grid: Grid) -> View:
        """Takes [rows, K]. Where K lies in another order, so do the weights."""
        weights: Tensor = keys["b"]
        depth, columns = weights.values.shape
        if x.places.shape[1] != depth:
            raise UnsupportedError("its layer needs an input that is cropped or repeated")
        across, down = np.argsort(x.places[0]), np.argsort(x.places[:, 0])
        places = x.places[down][:, across]
        if transposing.is_in_order(places):
            keys = keys | {"b": replace(weights, values=weights.values[across])}
        else:
            places, down = x.places, np.arange(len(down))
        if x.node.shape[-1] == depth and prod(x.node.shape) == places.size:
            places = places.reshape(x.node.shape)
        shape = (*places.shape[:-1], columns)
        node = self.product("matmul", self.read(x, places), keys, shape, grid)
        return View.of(node, x.levels.dtype, row_major((len(down), columns))[np.argsort(down)])

    def attention(self, q: View, k: View, v: View, keys: Keys, grid: Grid) -> View:
        operands = zip("qkv", (self.read(x, x.places) for x in (q, k, v)), strict=True)
        shape = (*q.places.shape[:-1], v.places.shape[-1])
        keys = keys | {"output_scale": grid.scale}
        node = self.add_node(Node("attention", dict(operands), keys, shape, grid))
        return View.of(node, v.levels.dtype)

    def add(self, a: View, b: View, grid: Grid, clamp: Clamp) -> View:
        shape = np.broadcast_shapes(a.places.shape, b.places.shape)
        if any(x.places.size != prod(shape) and x.node.op != "constant" for x in (a, b)):
            raise UnsupportedError("it broadcasts an activation")
        if 2 * max(a.grid.scale, b.grid.scale) >= grid.scale * 2**20:
            raise UnsupportedError("its output scale is too small for its operands' scales")
        views = [x.at(np.broadcast_to(x.places, shape)) for x in (a, b)]
        leader = self.leader(views)
        if leader.node.op in ("input", "constant"):
            places = row_major(shape).transpose(self.order_of(leader))
        else:
            places = np.argsort(leader.places, axis=None).reshape(leader.node.shape)
        inputs = [self.read(x, x.places.ravel()[places]) for x in views]
        keys = grid.keys() | clamp_keys(clamp)
        node = self.add_node(Node("add", {"inputs": inputs}, keys, places.shape, grid, clamp))
        return View.of(node, a.levels.dtype, np.argsort(places, axis=None).reshape(shape))

    def pool(self, op: str, x: View, window: Keys, shape: Shape, grid: Grid, clamp: Clamp) -> View:
        """Both `x` and `shape` are [N, H, W, C]. Only a mean has a grid of its own."""
        if any(np.array(window["pad"]) >= window["size"] * 2) or max(window["size"]) > MOST_POOLED:
            raise UnsupportedError("its window is too large, or no larger than its padding")
        keys = window | (grid.keys() if op == "mean" else {}) | clamp_keys(clamp)
        node = Node(op, {"input": self.read(x, x.places)}, keys, shape, grid, clamp)
        return View.of(self.add_node(node), x.levels.dtype)

    def reduce(self, op: str, x: View, axes: Iterable[int], shape: Shape, grid: Grid) -> View:
        """A mean, or a max_pool, over whole ranks. `shape` is the result's."""
        sizes, order = x.places.shape, self.order_of(x)
        pooled = {axis % len(sizes) for axis in axes}
        if not pooled:
            raise UnsupportedError("it reduces no rank")
        at = sorted(map(order.index, pooled))
        if at[-1] - at[0] >= len(at):
            order = tuple(sorted(order, key=pooled.__contains__))
            at = sorted(map(order.index, pooled))
        stored = [sizes[rank] for rank in order]
        parts = stored[: at[0]], stored[at[0] : at[-1]], [stored[at[-1]]], stored[at[-1] + 1 :]
        image = x.places.transpose(order).reshape([prod(part) for part in parts])
        keys = grid.keys() if op == "mean" else {}
        result = (len(image), 1, 1, image.shape[3])
        node = self.add_node(Node(op, {"input": self.read(x, image)}, keys, result, grid))
        kept = row_major(tuple(1 if rank in pooled else sizes[rank] for rank in order))
        return View.of(node, x.levels.dtype, kept.transpose(np.argsort(order)).reshape(shape))

    def concat(self, views: Sequence[View], axis: int, grid: Grid) -> View:
        order = self.order_of(self.leader(views))
        inputs = [self.read(x, x.places.transpose(order)) for x in views]
        shape, axis = list(inputs[0].shape), order.index(axis % len(order))
        shape[axis] = sum(node.shape[axis] for node in inputs)
        node = Node("concat", {"inputs": inputs}, {"axis": axis, **grid.keys()}, tuple(shape), grid)
        return View.of(self.add_node(node), views[0].levels.dtype, in_order(node, order))

    def pad(self, x: View, margins: Array, fill: int) -> View:
        """`margins` is [ranks, 2]."""
        if margins.min() < 0:
            raise UnsupportedError("it crops")
        order = self.order_of(x)
        source, margins = self.read(x, x.places.transpose(order)), margins[list(order)]
        keys: Keys = {"before": margins[:, 0].tolist(), "after": margins[:, 1].tolist()}
        keys |= {} if fill == x.grid.zero_point else {"fill": fill}
        shape = tuple((margins.sum(axis=1) + source.shape).tolist())
        node = self.add_node(Node("pad", {"input": source}, keys, shape, x.grid))
        return View.of(node, x.levels.dtype, in_order(node, order))

    def softmax(self, x: View, beta: float) -> View:
        """Along the last rank."""
        keys: Keys = {} if beta == 1 else {"beta": beta}
        source = self.read(x, x.places)
        node = Node("softmax", {"input": source}, keys, source.shape, PROBABILITIES)
        return View.of(self.add_node(node), x.levels.dtype)

    def output(self, name: str, view: View, expect: Array, tolerance: object) -> None:
        """The host does the last moves."""
        keys: Keys = {"name": name, "type": port_type(expect)}
        node = self.moved(self.mapped(view.node, view), view.places)
        source = next(node.sources()) if node.op == "reshape" else node
        if source.grid == node.grid:
            node = source
        if node.op == "transpose":
            keys["order"], node = node.keys["order"], next(node.sources())
        keys |= {"shape": list(expect.shape), "expect": Tensor(expect), "tolerance": tolerance}
        self.outputs.append((node, keys))

    def finish(self) -> Graph:
        """Puts the nodes that the outputs need in order. The host transposes the inputs."""
        inputs = [node for node in self.nodes if node.op == "input"]
        results = [node for node, _ in self.outputs]
        needed: dict[Node, None] = {}
        waiting = [(node, False) for node in reversed(results)]
        while waiting:
            node, is_ready = waiting.pop()
            if is_ready:
                needed[node] = None
            elif node not in needed:
                waiting += [(node, True), *((x, False) for x in reversed(list(node.sources())))]
        readers: dict[Node, list[Node]] = {}
        for node in needed:
            for source in node.sources():
                readers.setdefault(source, []).append(node)
                if source.op == "softmax":
                    return Graph(unsupported=[f"{source.origin}: it does not close the network"])
        for index, node in enumerate(inputs):
            first, *others = readers.get(node, [node])
            if first.op == "transpose" and not others and node not in results:
                first.op, first.operands, first.name = "input", {}, node.name
                first.keys, inputs[index] = node.keys | first.keys, first
        nodes = [node for node in needed if node.op != "input"]
        if not (inputs and nodes):
            return Graph(unsupported=["no operator lies between its inputs and its outputs"])
        return Graph(inputs, nodes, self.outputs)
