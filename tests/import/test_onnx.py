import numpy as np
import onnx
import onnxruntime
import pytest
from onnxruntime import quantization
from onnxruntime.quantization import QuantFormat, QuantType

from onnx_builder import node, save

SHAPE = (2, 8, 9, 7)
PORTS = {"x": ["batch", *SHAPE[1:]]}


class OneSample:
    def __init__(self, feeds):
        self.samples = iter([feeds])

    def get_next(self):
        return next(self.samples, None)


def float_network(random, path, opset=13):
    """Has seven products: three images, a sequence, weights, two activations, and a Gemm."""
    shapes = {"w1": (8, 8, 3, 2), "b1": (8,), "w2": (12, 4, 2, 2), "w3": (8, 12, 1, 3)}
    shapes |= {"w4": (8, 8, 3), "w5": (12, 8), "w6": (10, 64), "b6": (10,)}
    constants = {name: random.normal(0, 0.3, shape).astype("f") for name, shape in shapes.items()}
    constants |= {"positive": random.uniform(0.5, 2, 8).astype("f"), "sequence": [0, 8, -1]}
    constants |= {"low": np.float32(0), "high": np.float32(6)}
    nodes = [
        node("Conv", ["x", "w1", "b1"], ["c1"], pads=[1, 0, 2, 1], dilations=[2, 1]),
        node("BatchNormalization", ["c1", "positive", "b1", "b1", "positive"], ["n1"]),
        node("Relu", ["n1"], ["r1"]),
        node("Conv", ["r1", "w2"], ["c2"], group=2, strides=[2, 2], auto_pad="SAME_LOWER"),
        node("Clip", ["c2", "low", "high"], ["r2"]),
        node("Conv", ["r2", "w3"], ["c3"], strides=[1, 1], auto_pad="SAME_UPPER"),
        node("Reshape", ["c3", "sequence"], ["s"]),
        node("Conv", ["s", "w4"], ["c4"], pads=[0, 1], dilations=[2], strides=[1]),
        node("Slice", ["c4", "first", "last", "axis"], ["cut"]),
        node("MatMul", ["cut", "w5"], ["m5"]),
        node("MatMul", ["m5", "m5"], ["m6"]),
        node("Flatten", ["m6"], ["flat"]),
        node("Gemm", ["flat", "w6", "b6"], ["g"], transB=1),
        node("Softmax", ["g"], ["y"]),
    ]
    return save(
        path, nodes, constants | {"first": [0], "last": [12], "axis": [2]}, PORTS, opset=opset
    )


@pytest.fixture
def x(trial, random):
    return trial.save(random.normal(size=SHAPE).astype("f"))


@pytest.fixture
def model(trial, random):
    return float_network(random, trial.folder / "net.onnx")


def weight_density(trial, layers):
    return [trial.nonzeros(layer.get("weight") or layer["b"]).mean() for layer in layers]


def assert_pruned(trial, model, x):
    densities = weight_density(trial, trial.imports(model, "--input", x, "--prune", "75%"))
    assert densities.pop(5) > 0.5, "an activation is not pruned"
    assert densities == pytest.approx([0.25] * 6, abs=0.01)
    trial.passes_on_golden()
    layers = trial.imports(model, "--input", x, "--prune", "2:4")
    trial.passes_on_golden(
        "--format", "2:4", *(f"--layer={layer['name']}" for layer in layers[:5] + layers[6:])
    )


@pytest.mark.parametrize("opset", [11, 13, 21])
def test_a_float_model_is_quantised(trial, random, x, opset):
    layers = trial.imports(float_network(random, trial.folder / "net.onnx", opset), "--input", x)
    assert [layer["tolerance"] for layer in layers] == [1] * 7
    assert "Softmax x 1" in trial.printed and "BatchNormalization" not in trial.printed
    trial.passes("--array", "2x4")


def test_a_float_model_is_pruned(trial, model, x):
    assert_pruned(trial, model, x)


@pytest.mark.parametrize("form", [QuantFormat.QDQ, QuantFormat.QOperator])
@pytest.mark.parametrize(
    ("activations", "weights", "per_channel"),
    [("QInt8", "QInt8", True), ("QUInt8", "QInt8", True), ("QUInt8", "QUInt8", False)],
)
def test_quantised_models(trial, model, x, form, activations, weights, per_channel):
    quantization.quantize_static(
        model,
        model,
        OneSample({"x": np.load(x)}),
        quant_format=form,
        per_channel=per_channel,
        activation_type=QuantType[activations],
        weight_type=QuantType[weights],
    )
    assert len(trial.imports(model, "--input", x)) == 7
    assert "quantised to int8" not in trial.printed
    trial.passes_on_golden()
    assert_pruned(trial, model, x)


@pytest.mark.parametrize("weights", [QuantType.QInt8, QuantType.QUInt8])
def test_dynamic_quantisation_gives_exact_sums(trial, model, x, weights):
    quantization.quantize_dynamic(model, model, weight_type=weights)
    layers = trial.imports(model, "--input", x)
    assert "1 of 7 layers were quantised to int8" in trial.printed
    del layers[5]
    assert not any("requant" in layer or "tolerance" in layer for layer in layers)
    trial.passes_on_golden()


@pytest.mark.parametrize("level", ["ORT_ENABLE_EXTENDED", "ORT_ENABLE_ALL"])
@pytest.mark.parametrize("form", ["float", "static", "dynamic"])
def test_models_that_the_runtime_has_optimised(trial, model, x, form, level):
    if form == "static":
        quantization.quantize_static(model, model, OneSample({"x": np.load(x)}), per_channel=True)
    elif form == "dynamic":
        quantization.quantize_dynamic(model, model, weight_type=QuantType.QUInt8)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, level)
    options.optimized_model_filepath = str(trial.folder / "optimised.onnx")
    onnxruntime.InferenceSession(model, options)
    nodes = onnx.load(options.optimized_model_filepath).graph.node
    blocked = sum(one.op_type == "Conv" and "nchwc" in one.domain for one in nodes)
    assert len(trial.imports("optimised.onnx", "--input", x)) == 7 - blocked
    assert (f"layouts of its own: Conv x {blocked}" in trial.printed) == bool(blocked)
    trial.passes_on_golden()


@pytest.mark.parametrize("opset", [6, 9])
def test_old_operator_sets(trial, random, x, opset):
    nodes = [node("Conv", ["x", "w"], ["c"]), node("Clip", ["c"], ["y"], min=0.0, max=1.0)]
    constants = {"w": random.normal(0, 0.3, (3, 8, 2, 2)).astype("f")}
    model = save(trial.folder / "net.onnx", nodes, constants, PORTS, opset=opset)
    (layer,) = trial.imports(model, "--input", x)
    assert trial.array(layer["expect"]).max() == 1
    trial.passes_on_golden()


def test_weights_may_be_stored_sparse(trial, x):
    path = save(trial.folder / "net.onnx", [node("MatMul", ["x", "w"], ["y"])], {}, PORTS)
    model, tensor = onnx.load(path), onnx.numpy_helper.from_array
    values, places = tensor(np.float32([2, -3]), "w"), tensor(np.int64([1, 12]))
    model.graph.sparse_initializer.append(onnx.helper.make_sparse_tensor(values, places, [7, 2]))
    onnx.save(model, path)
    (layer,) = trial.imports(path, "--input", x)
    assert np.flatnonzero(trial.nonzeros(layer["b"])).tolist() == [1, 12]
    trial.passes_on_golden()


def test_quantisation_aware_exports(trial, random, x):
    """Real weights behind a quantiser, a real bias, a clamp, and a result that stays real."""
    constants = {"w": random.normal(size=(5, 7)), "k": random.normal(size=(3, 8, 2, 2))}
    constants |= {"b": random.normal(size=3), "s": 0.03, "low": -0.5, "high": 1.0}
    constants = {name: np.float32(values) for name, values in constants.items()}
    nodes = [
        step
        for name in "xwk"
        for step in (
            node("QuantizeLinear", [name, "s", "zero"], [f"{name}q"]),
            node("DequantizeLinear", [f"{name}q", "s", "zero"], [f"{name}d"]),
        )
    ] + [
        node("Transpose", ["wd"], ["wt"], perm=[1, 0]),
        node("MatMul", ["xd", "wt"], ["m"]),
        node("Clip", ["m", "low", "high"], ["clipped"]),
        node("QuantizeLinear", ["clipped", "s", "zero"], ["y"]),
        node("Conv", ["xd", "kd", "b"], ["z"]),
    ]
    constants["zero"] = np.int8(3)
    model = save(trial.folder / "net.onnx", nodes, constants, PORTS, outputs=["y", "z"])
    layers = trial.imports(model, "--input", x, "--prune", "0.5")
    assert layers[0]["requant"]["clamp"] == [-14, 36]
    assert np.allclose(trial.array(layers[1]["bias"]) * 0.03**2, constants["b"], atol=0.0005)
    assert weight_density(trial, layers) == pytest.approx([0.5, 0.5], abs=0.02)
    trial.passes_on_golden()


def test_several_inputs_go_by_name_or_in_order(trial, random):
    ports = {"a": [3, 4], "b": [4, 5]}
    model = save(trial.folder / "net.onnx", [node("MatMul", ["a", "b"], ["y"])], {}, ports)
    arrays = {name: random.normal(size=shape) for name, shape in ports.items()}
    a, b = (trial.save(values, f"{name}.npy") for name, values in arrays.items())
    np.savez(trial.folder / "both.npz", b=arrays["b"], a=arrays["a"])
    assert "'c' is no input" in trial.refuses(model, "--input", f"c={a}", "--input", b)
    assert "gives 1 arrays, and the model takes 2" in trial.refuses(model, "--input", a)
    results = [
        trial.array(trial.imports(model, *(f"--input={name}" for name in names))[0]["expect"])
        for names in ([a, b], [f"b={b}", f"a={a}"], ["both.npz"])
    ]
    assert all(np.array_equal(result, results[0]) for result in results)


def test_operators_that_do_not_fit_are_listed(trial, random, x):
    nodes = [
        node("Conv", ["x", "w"], ["c"]),
        node("ConvTranspose", ["c", "w"], ["t"]),
        node("Unsqueeze", ["t", "axis"], ["volume"]),
        node("Conv", ["volume", "v"], ["y"]),
    ]
    weights = random.normal(size=(8, 8, 1, 1)).astype("f")
    constants = {"w": weights, "v": weights[..., None], "axis": [2]}
    model = save(trial.folder / "net.onnx", nodes, constants, PORTS)
    assert len(trial.imports(model, "--input", x)) == 2
    assert "Unsqueeze x 1" in trial.printed
    assert "more than two spatial ranks: Conv x 1" in trial.printed


def test_bad_models_are_refused(trial, model, x):
    for content in (model.read_bytes()[:2000], b"", b"version 1 of a pointer to a large file\n"):
        model.write_bytes(content)
        assert "net.onnx: can't read it" in trial.refuses(model, "--input", x)
    save(model, [node("Conv", ["x", "w"], ["y"])], {"w": np.full((1, 8, 1, 1), np.nan, "f")}, PORTS)
    assert "'w' holds a value that is not finite" in trial.refuses(model, "--input", x)


def test_bad_usage_is_refused(trial, model, x):
    assert "no such file" in trial.refuses("absent.onnx", "--input", x)
    assert "give a .tflite or .onnx file" in trial.refuses(x, "--input", x)
    assert "not --prompt" in trial.refuses(model, "--prompt", "text")
    assert "neither a share" in trial.refuses(model, "--input", x, "--prune", "80")
    assert "magic string is not correct" in trial.refuses(model, "--input", model)
    x.write_bytes(x.read_bytes()[:-1])
    assert "x.npy: can't read it" in trial.refuses(model, "--input", x)
    trial.out.write_text("mine")
    assert "is not a folder" in trial.refuses(model, "--input", x)


def test_a_failed_import_keeps_the_last_workload(trial, model, x):
    trial.imports(model, "--input", x)
    before = {path.name: path.read_bytes() for path in trial.out.iterdir()}
    assert sorted(before) == ["network.yaml", "tensors.npz", "workload.yaml"]
    assert trial.call(model).returncode == 2
    assert before == {path.name: path.read_bytes() for path in trial.out.iterdir()}
