"""network.yaml, and attention, against ONNX Runtime."""

import numpy as np
import pytest
from onnx import helper
from onnxruntime import quantization

import onnx_builder
from onnx_builder import Builder


@pytest.fixture
def net(trial, random):
    return Builder(trial, random)


def conv(net, x, filters, channels, *taps, **keys):
    weights = net.reals(filters, channels, *taps) / np.float32(np.sqrt(channels * np.prod(taps)))
    return net.add("Conv", x, weights, net.reals(filters) / 4, **keys)


def assert_near(net, share=0.04):
    """On the imported input, and on a weaker one, which the calibrated ranges hold."""
    for index, factor in enumerate((1, 0.7)):
        net.feeds = {
            name: np.roll(x, index, -1) * np.float32(factor) for name, x in net.feeds.items()
        }
        files = [net.trial.save(x, f"{name}.npy") for name, x in net.feeds.items()]
        wanted = net.originals()
        sizes = [np.abs(x).max() for x in wanted]
        for at, result in enumerate(net.trial.evaluates(*files)):
            assert (result.dtype, result.shape) == (wanted[at].dtype, wanted[at].shape)
            errors = np.abs(result - wanted[at])
            assert (np.quantile(errors, 0.9) if index else errors.max()) <= share * sizes[at], at


def residual_network(net):
    x = net.input(net.reals(2, 3, 12, 11))
    stem = net.add("Relu", conv(net, x, 8, 3, 3, 3, pads=[1] * 4))
    stem = net.add("MaxPool", stem, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    branch = conv(net, stem, 8, 1, 3, 3, pads=[1] * 4, group=8)
    block = net.add("Relu", net.add("Add", branch, stem))
    wide = net.add("Concat", block, conv(net, block, 4, 8, 1, 1), axis=1)
    logits = net.add(
        "Gemm", net.add("Flatten", wide), net.reals(10, 432) / 30, net.reals(10), transB=1
    )
    net.result("Softmax", logits)
    net.outputs += [logits, wide]


def test_a_float_network_needs_no_transposition_and_no_table(net):
    residual_network(net)
    net.imports()
    assert net.trial.ops() == [
        "conv",
        "max_pool",
        "conv",
        "add",
        "conv",
        "concat",
        "reshape",
        "matmul",
        "softmax",
    ]
    assert_near(net)


@pytest.mark.parametrize("kind", ["QInt8", "QUInt8"])
def test_a_qdq_network_keeps_the_models_own_steps(net, trial, kind):
    residual_network(net)
    net.imports()
    model, feeds = trial.folder / "net.onnx", iter([net.feeds, None])

    class Reader(quantization.CalibrationDataReader):
        def get_next(self):
            return next(feeds)

    kind = getattr(quantization.QuantType, kind)
    quantization.quantize_static(model, model, Reader(), per_channel=True, activation_type=kind)
    trial.imports(model, "--input", "x.npz")
    assert "quantised to int8" not in trial.printed and "transpose" not in trial.ops()
    trial.evaluates()
    assert max(trial.distances) < 2.01
    assert_near(net, 0.02)


def test_each_operator_is_near_the_runtime(net):
    y = conv(net, net.input(net.reals(2, 3, 9, 8)), 6, 3, 1, 1)
    window = {"kernel_shape": [3, 2], "strides": [2, 3]}
    for keys in (
        {},
        {"pads": [1, 0, 1, 1]},
        {"auto_pad": "SAME_LOWER"},
        {"kernel_shape": [2, 3], "ceil_mode": 1},
    ):
        net.result("MaxPool", y, **window | keys)
        net.result("AveragePool", y, **window | keys)
    net.result("AveragePool", y, **window, pads=[1] * 4, count_include_pad=1)
    net.result("GlobalMaxPool", y)
    net.result("ReduceMean", y, np.array([1]), keepdims=0)
    net.result("ReduceMean", y, np.array([0, -1]))
    net.result("Mul", y, net.add("Sigmoid", y))
    net.result("Clip", net.add("Sub", np.float32(1), y), np.float32(0), np.float32(2))
    net.result("Gelu", y)
    net.result("Mul", y, net.reals(6, 1, 1))
    net.result("Add", y, net.reals(6, 9, 8))
    net.result("BatchNormalization", y, *net.reals(3, 6), net.reals(6) ** 2 + 1)
    net.result("Pad", y, np.array([0, 1, 2, 0, 0, 0, 1, 3]), np.float32(0.5))
    net.result("Concat", y, net.add("Relu", y), net.reals(2, 6, 1, 8), axis=2)
    net.result("Softmax", y, axis=1)
    net.result("MatMul", y, net.reals(8, 5))
    groups = net.add(
        "Transpose", net.add("Reshape", y, np.array([2, 2, 3, 9, 8])), perm=[0, 2, 1, 3, 4]
    )
    net.outputs.append(
        conv(net, net.add("Reshape", groups, np.array([2, 6, 9, 8])), 4, 3, 2, 2, group=2)
    )
    line = conv(net, net.input(net.reals(1, 4, 20)), 5, 4, 3, strides=[2])
    net.result("MaxPool", line, kernel_shape=[2])
    net.imports()
    assert_near(net)


def test_a_bias_after_a_matmul_joins_it(net):
    x = net.on_steps(net.input(net.reals(2, 5, 8)), 0.03, np.int8(0))
    net.result("Relu", net.add("Add", net.reals(6), net.add("MatMul", x, net.reals(8, 6))))
    net.imports()
    assert net.trial.ops() == ["matmul"]
    assert_near(net)


def heads(net, x, order=(0, 2, 1, 3)):
    projected = net.add("Add", net.add("MatMul", x, net.reals(16, 16) / 4), net.reals(16) / 4)
    return net.add("Transpose", net.add("Reshape", projected, np.array([2, 7, 4, 4])), perm=order)


def attend(net, q, keys, v, mask=None, rounded=lambda x: x):
    logits = rounded(net.add("Div", net.add("MatMul", q, keys), np.float32(2)))
    if mask is not None and mask.dtype == bool:
        logits = net.add("Where", mask, logits, np.float32(-np.inf))
    elif mask is not None:
        logits = net.add("Add", mask, logits)
    return net.add("MatMul", net.add("Softmax", logits), v)


PADDING = np.where(np.arange(7) < np.array([7, 4]).reshape(2, 1, 1, 1), 0, -1e4).astype("f")


@pytest.mark.parametrize(
    ("mask", "key"), [(None, "none"), (np.tri(7, dtype=bool), "causal"), (PADDING, dict)]
)
def test_attention_reaches_the_attention_unit(net, mask, key):
    x = net.input(net.reals(2, 7, 16))
    mixed = attend(net, heads(net, x), heads(net, x, (0, 2, 3, 1)), heads(net, x), mask)
    tokens = net.add(
        "Reshape", net.add("Transpose", mixed, perm=[0, 2, 1, 3]), np.array([2, 7, 16])
    )
    net.result("Add", x, net.add("MatMul", tokens, net.reals(16, 16) / 4))
    layers = net.imports()
    assert [layer["op"] for layer in layers] == ["matmul"] * 3 + ["attention", "matmul"]
    assert layers[3]["scale"] == 0.5 and key in (layers[3]["mask"], type(layers[3]["mask"]))
    assert "Softmax" not in net.trial.printed.split("Left out")[-1]
    computing = [op for op in net.trial.ops() if op not in ("reshape", "transpose")]
    assert computing == ["matmul"] * 3 + ["attention", "matmul", "add"]
    assert_near(net)


def test_quantised_attention_keeps_the_models_operands(net):
    q, keys, v = (
        net.on_steps(net.input(net.reals(*shape)), 0.03, np.uint8(120))
        for shape in ((3, 5, 8), (1, 8, 40), (1, 40, 6))
    )
    net.outputs.append(attend(net, q, keys, v, rounded=lambda x: net.on_steps(x, 0.06, np.int8(0))))
    (layer,) = net.imports()
    assert (layer["op"], layer["k"]["zero_point"]) == ("attention", -8)
    assert "finer than the model's" in net.trial.printed and "quantised to" not in net.trial.printed
    assert_near(net)


def test_a_bias_on_the_logits_leaves_two_products(net):
    q, keys, v = (net.input(net.reals(2, 7, 7)) for _ in "qkv")
    net.outputs.append(attend(net, q, keys, v, net.reals(7, 7)))
    assert [layer["op"] for layer in net.imports()] == ["conv"] * 2
    assert "adds a bias to the logits: Softmax x 1" in net.trial.printed
    assert net.trial.call_evaluator().returncode == 2


@pytest.mark.parametrize(
    ("shapes", "keys"),
    [
        ([(2, 4, 5, 8), (2, 2, 9, 8), (2, 2, 9, 6)], {"is_causal": 1}),
        ([(1, 5, 32), (1, 5, 16), (1, 5, 16)], {"q_num_heads": 4, "kv_num_heads": 2, "scale": 0.3}),
        ([(1, 2, 3, 8)] * 3 + [(1, 2, 6, 8)] * 2, {"is_causal": 1}),
    ],
    ids=["grouped", "packed", "cache"],
)
def test_the_attention_operator(net, trial, shapes, keys):
    names = [net.input(net.reals(*shape)) for shape in shapes]
    has_cache = len(names) > 3
    operands, results = (
        (names[:3] + [""] + names[3:], ["y", "k", "v"]) if has_cache else (names, ["y"])
    )
    ports = {name: x.shape for name, x in net.feeds.items()}
    nodes = [helper.make_node("Attention", operands, results, **keys)]
    model = onnx_builder.save(trial.folder / "net.onnx", nodes, {}, ports, opset=23)
    np.savez(trial.folder / "x.npz", **net.feeds)
    (layer,) = trial.imports(model, "--input", "x.npz")
    assert layer["op"] == "attention" and "Left out" not in trial.printed
    trial.passes_on_golden()
    if has_cache:
        assert layer["mask"] == "causal" and "cache" in trial.call_evaluator().stderr
    else:
        net.outputs = ["y"]
        assert_near(net)


def test_an_operator_that_the_hardware_lacks_is_named(net):
    y = net.add("MatMul", net.input(net.reals(3, 8)), net.reals(8, 8))
    net.result("LayerNormalization", y, net.reals(8))
    net.imports()
    assert net.trial.graph() == {"network": 1, "unsupported": ["LayerNormalization x 1"]}
