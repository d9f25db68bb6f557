"""Each model of tests/cases/models, against the result that its maker's runtime stored."""

from pathlib import Path

import numpy as np
import onnx
import pytest

CASES = Path(__file__).parents[1] / "cases" / "models"
LAYER_COUNTS = {
    "onnx-asym-conv": 1,
    "onnx-constant-left-operand": 2,
    "onnx-conv-integer": 1,
    "onnx-empty-cache": 3,
    "onnx-flatten-after-dequantise": 2,
    "onnx-gemm-beta": 1,
    "onnx-gemm-row-bias": 1,
    "onnx-ort-optimised": 2,
    "onnx-same-upper-stride": 1,
    "onnx-stacked-weights": 1,
    "tflite-dynamic-range": 2,
    "tflite-int4-weights": 1,
    "tflite-sparse-fc": 1,
    "tflite-transposed-conv": 1,
    "tflite-two-signatures": 3,
}
LAYER_ORDERS = {"onnx-stacked-weights": (0, 2, 1), "tflite-transposed-conv": (0, 3, 1, 2)}
CO_SIMULATED = ("onnx-asym-conv", "tflite-transposed-conv")


def last_scale(model):
    graph = onnx.load(model).graph
    (scale,) = (tensor for tensor in graph.initializer if tensor.name == graph.node[-1].input[1])
    return onnx.numpy_helper.to_array(scale)


def test_every_case_is_tried():
    assert sorted(path.name for path in CASES.iterdir()) == list(LAYER_COUNTS)


@pytest.mark.parametrize("name", LAYER_COUNTS)
def test_a_case_gives_its_runtimes_result(trial, name):
    folder = CASES / name
    (model,) = folder.glob("model.*")
    arrays = [path for path in (folder / "x.npy", folder / "past.npy") if path.exists()]
    layers = trial.imports(model, *(f"--input={path}" for path in arrays))
    assert len(layers) == LAYER_COUNTS[name]
    assert "because" not in trial.printed
    trial.passes(*(("--array", "2x4") if name in CO_SIMULATED else ("--model", "golden")))

    layer, stored = layers[-1], np.load(folder / "expected.npy")
    if name == "tflite-two-signatures":
        assert np.array_equal(trial.array(layers[0]["expect"]), stored)
        stored = np.load(folder / "expected_decode.npy")
    expect = trial.array(layer["expect"])
    stored = stored.transpose(LAYER_ORDERS.get(name)) if name in LAYER_ORDERS else stored
    stored = stored.reshape(expect.shape)
    if stored.dtype.kind != "f":
        assert np.array_equal(expect, stored) and "tolerance" not in layer
    elif expect.dtype.kind == "f":
        trial.assert_expects(layer, stored, 0.02)
        assert layer["tolerance"] == 1
    elif "requant" in layer:
        steps = np.rint(stored / last_scale(model)) + layer["requant"]["zero_point"]
        assert np.abs(expect - steps).max() <= 1
    else:
        scale = np.abs(stored).max() / np.abs(expect).max()
        assert np.allclose(expect * scale, stored, atol=0.01 * np.abs(stored).max())


@pytest.mark.parametrize(
    ("case", "offset", "byte", "message"),
    [
        ("tflite-transposed-conv", 647, 16, "a zero point that does not fit in a byte"),
        ("tflite-sparse-fc", 876, 255, "damaged"),  # it crashes LiteRT
    ],
)
def test_a_damaged_byte_gets_a_message(trial, case, offset, byte, message):
    content = bytearray((CASES / case / "model.tflite").read_bytes())
    content[offset] = byte
    (trial.folder / "m.tflite").write_bytes(content)
    assert message in trial.refuses("m.tflite", "--input", CASES / case / "x.npy")
