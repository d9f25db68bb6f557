"""network.yaml against LiteRT's reference kernels, on inputs other than the imported one."""

import os
from pathlib import Path

import numpy as np
import pytest

from importer.tflite_file import File
from tflite_builder import Builder

SHAPE = (2, 9, 8, 6)


def any_values(random, dtype, shape=SHAPE):
    if dtype == np.float32:
        return (random.integers(-300, 300, shape) * (0.031 / 2)).astype("f")  # with ties
    return random.integers(0, 256, shape).astype(dtype)


def reference(model, *inputs):
    interpreter = File(model.read_bytes()).interpreter()
    interpreter.allocate_tensors()
    for port, values in zip(interpreter.get_input_details(), inputs, strict=True):
        interpreter.set_tensor(port["index"], values)
    interpreter.invoke()
    return interpreter


def assert_same_outputs(trial, model, *inputs):
    interpreter = reference(model, *inputs)
    files = [trial.save(values, f"other{at}.npy") for at, values in enumerate(inputs)]
    pairs = zip(trial.evaluates(*files), interpreter.get_output_details(), strict=True)
    for at, (result, port) in enumerate(pairs):
        wanted = interpreter.get_tensor(port["index"])
        np.testing.assert_array_equal(result, wanted, strict=True, err_msg=f"output {at}")
    return interpreter


class Net(Builder):
    """Starts with a convolution, since an import needs a layer."""

    def __init__(self, random, dtype, input_type=None):
        self.random, self.dtype, self.offset = random, dtype, 128 * (dtype == np.uint8)
        self.input_type, self.x = input_type or dtype, 0
        super().__init__(SHAPE, self.input_type, *self.input_steps())
        if input_type:
            self.x = self.operator("QUANTIZE", [0], self.result(0.031, 5))
        window = {"strideH": 1, "strideW": 1}
        operands = [self.x, *self.weights(6, 1, 1, 6)]
        self.y = self.operator(
            "CONV_2D", operands, self.result(0.04, -9), "Conv2DOptions", **window
        )

    def input_steps(self):
        return (
            ((), 0)
            if self.input_type == np.float32
            else (0.031, 5 + 128 * (self.input_type == np.uint8))
        )

    def weights(self, *shape):
        values = self.random.integers(-127, 128, shape) + self.offset
        weights = self.constant(values.astype(self.dtype), 2**-7, self.offset)
        return [weights, self.constant(np.zeros(shape[0], np.int32), 0.031 / 128)]

    def result(self, scale=0.04, zero_point=-9):
        return self.tensor([1], self.dtype, scale, zero_point + self.offset)

    def integers(self, *values):
        return self.constant(np.array(values, np.int32))

    def matches(self, trial):
        model = self.save(trial.folder / "net.tflite")
        draws = [
            [any_values(self.random, self.input_type) for _ in self.graph.inputs] for _ in "ab"
        ]
        files = [trial.save(values, f"x{at}.npy") for at, values in enumerate(draws[0])]
        trial.imports(model, *(word for file in files for word in ("--input", file)))
        trial.evaluates()
        assert trial.distances == [0] * len(self.graph.outputs)
        assert_same_outputs(trial, model, *draws[1])


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
def test_each_operator_matches_bit_for_bit(trial, random, dtype):
    net = Net(random, dtype)
    x, y = net.x, net.y
    for activation in range(4):
        result = net.result(random.uniform(0.02, 0.09), 30 - 40 * activation)
        net.operator("ADD", [x, y], result, "AddOptions", fusedActivationFunction=activation)
    offsets = net.constant(any_values(random, dtype, [8, 6]), 0.011, net.offset)
    net.operator("ADD", [offsets, y], net.result(0.05, 3))
    for name in ("MAX_POOL_2D", "AVERAGE_POOL_2D"):
        for at, (height, width, stride) in enumerate([(3, 3, 2), (2, 2, 2), (4, 5, 1), (9, 8, 1)]):
            options = {
                "filterHeight": height,
                "filterWidth": width,
                "strideH": stride,
                "strideW": 1,
            }
            options |= {"padding": at % 2, "fusedActivationFunction": int(at == 2)}
            net.operator(name, [y], net.result(), "Pool2DOptions", **options)
    for at, axes in enumerate([(1, 2), (2, 1), (1,), (-1,), (0, 2)]):
        result = net.result(*([0.04, -9], [0.013, 4])[at > 0])
        net.operator("MEAN", [y, net.integers(*axes)], result, "ReducerOptions", keepDims=at != 1)
    net.operator(
        "REDUCE_MAX", [y, net.integers(1, 2)], net.result(), "ReducerOptions", keepDims=False
    )
    margins = net.integers([0, 0], [1, 2], [3, 0], [0, 1])
    net.operator("PAD", [y, margins], net.result())
    fill = net.constant(np.array([77], dtype), 0.04, net.offset - 9)
    net.operator("PADV2", [y, margins, fill], net.result())
    # LiteRT rescales only uint8.
    other = x if net.offset else net.operator("QUANTIZE", [x], net.result())
    for axis in (1, -1):
        net.operator(
            "CONCATENATION", [y, other, y], net.result(), "ConcatenationOptions", axis=axis
        )
    for beta in (1.0, 0.07, 30.0):
        net.operator("SOFTMAX", [y], net.result(1 / 256, -128), "SoftmaxOptions", beta=beta)
    for name in ("RELU", "RELU6", "HARD_SWISH", "QUANTIZE"):
        net.operator(name, [y], net.result(0.023, -100))
    net.operator("TANH", [y], net.result(1 / 128, 0))
    net.operator("LEAKY_RELU", [y], net.result(0.03, -70), "LeakyReluOptions", alpha=0.2)
    net.matches(trial)


def test_a_chain_of_activations_is_one_table_and_moves_are_folded(trial, random):
    net = Net(random, np.int8)
    gate = net.operator("LOGISTIC", [net.y], net.result(1 / 256, -128))
    swish = net.operator("MUL", [net.y, gate], net.result(0.02, -110))
    turned = net.operator("TRANSPOSE", [swish, net.integers(0, 3, 1, 2)], net.result(0.02, -110))
    flat = net.operator("RESHAPE", [turned, net.integers(2, -1)], net.result(0.02, -110))
    dense = net.operator(
        "FULLY_CONNECTED", [flat, net.weights(700, 432)[0], -1], net.result(0.3, 0)
    )
    scores = net.operator("SOFTMAX", [dense], net.result(1 / 256, -128), "SoftmaxOptions", beta=0.4)
    net.graph.outputs = [scores, flat]
    net.matches(trial)
    assert trial.ops() == ["conv", "table", "reshape", "matmul", "softmax"]


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
def test_the_models_own_types_come_back(trial, random, dtype):
    net = Net(random, np.int8, dtype)
    if dtype == np.uint8:
        net.graph.outputs = [net.operator("QUANTIZE", [net.y], net.tensor([1], dtype, 0.04, 119))]
    else:
        net.graph.outputs = [net.operator("DEQUANTIZE", [net.y], net.tensor([1], dtype))]
    net.matches(trial)
    assert trial.ops() == ["conv"]


def test_several_inputs_go_by_order_or_by_name(trial, random):
    net = Net(random, np.int8)
    net.graph.inputs.append(net.tensor(SHAPE, np.int8, 0.02, 7))
    net.operator("ADD", [net.y, net.graph.inputs[1]], net.result())
    net.matches(trial)
    wanted = trial.evaluates("other0.npy", "other1.npy")[1]
    names = [entry["name"] for entry in trial.graph()["inputs"]]
    arrays = [np.asfortranarray(np.load(trial.folder / f"other{at}.npy")) for at in range(2)]
    np.savez(trial.folder / "both.npz", **dict(zip(names, arrays, strict=True)))
    assert np.array_equal(trial.evaluates("both.npz")[1], wanted)
    assert np.array_equal(trial.evaluates(f"{names[1]}=other1.npy", "other0.npy")[1], wanted)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("L2_NORMALIZATION", "L2_NORMALIZATION x 1"),
        ("MUL", "no function of one tensor"),
        ("SOFTMAX", "does not close"),
    ],
)
def test_an_operator_that_the_hardware_lacks_is_named(trial, random, name, cause):
    net = Net(random, np.int8)
    if name == "SOFTMAX":
        last = net.operator(name, [net.y], net.result(1 / 256, -128), "SoftmaxOptions", beta=1.0)
        net.operator("ADD", [last, net.y], net.result())
    else:
        net.operator(name, [net.y, net.x][: 1 + (name == "MUL")], net.result(1 / 128, 0))
    trial.imports(
        net.save(trial.folder / "net.tflite"), "--input", trial.save(any_values(random, np.int8))
    )
    result = trial.call_evaluator()
    assert result.returncode == 2 and f"weft run {trial.workload}" in result.stderr
    assert all(name in text and cause in text for text in (result.stderr, trial.printed))
    trial.passes_on_golden()


@pytest.mark.skipif("DATA" not in os.environ, reason="the trained networks need DATA=folder")
@pytest.mark.parametrize("name", ["kws", "resnet8", "vww", "person_detect"])
def test_trained_networks_match_bit_for_bit(trial, random, name):
    data = Path(os.environ["DATA"], "data").resolve()
    model, x = data / "models" / f"{name}.tflite", np.load(data / "layers" / f"{name}.npz")["input"]
    layers = trial.imports(model, "--input", trial.save(x))
    trial.evaluates()
    assert trial.distances == [0] and trial.ops()[-1] == "softmax"
    with np.load(trial.out / "tensors.npz") as archive:
        assert sum(not key.startswith("L") for key in archive) <= 2

    # Softmax saturates, so every layer is compared too.
    details = reference(model, x).get_tensor_details()
    indices = {tensor["name"]: tensor["index"] for tensor in details}
    comments = [line for line in trial.workload.read_text().splitlines() if line.startswith("  # ")]
    dense = any_values(random, np.int8, x.shape)
    for other in (x, dense, np.flip(x, 2).copy(), x // 2, np.full_like(x, 127)):
        interpreter = assert_same_outputs(trial, model, other)
        for layer, comment in zip(layers, comments, strict=True):
            wanted = interpreter.get_tensor(indices[comment.split(maxsplit=2)[2]])
            assert np.array_equal(np.load(trial.nodes[layer["name"]]).ravel(), wanted.ravel())
