"""Trained networks from the Hugging Face hub."""

from collections import Counter

import numpy as np
import onnx
import onnxruntime
import pytest
import timm
import torch
from onnx import numpy_helper

from importer import pruning

PROMPT = (
    "A weaver sets up the warp once, and then passes the weft through it row after row. Where "
    "the pattern leaves a gap, the shuttle skips the threads that it does not need, so that "
    "open cloth is finished sooner than dense cloth, although the loom is the same for both."
)


def image(random):
    """Noise at several sizes has a spectrum like a photograph's."""
    noise = [random.normal(0, 0.5, (3, 224 // size, 224 // size)) for size in (1, 4, 16, 56)]
    parts = [np.kron(part, np.ones((224 // part.shape[1],) * 2)) for part in noise]
    return sum(parts).astype("f")[np.newaxis]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("resnet") / "resnet18.onnx"
    network = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    torch.onnx.export(network, (torch.zeros(1, 3, 224, 224),), path)
    return path


def pruned_like_the_import(model, share):
    graph = onnx.load(model)
    weights = {node.input[1] for node in graph.graph.node if node.op_type in ("Conv", "Gemm")}
    for tensor in (tensor for tensor in graph.graph.initializer if tensor.name in weights):
        values = pruning.pruned(numpy_helper.to_array(tensor), pruning.Share(share), 1)
        tensor.CopyFrom(numpy_helper.from_array(values, tensor.name))
    return onnxruntime.InferenceSession(graph.SerializeToString())


@pytest.mark.parametrize("share", [0, 0.8])
def test_resnet18_as_one_network_gives_the_runtimes_logits(trial, random, model, share):
    inputs = [image(random) for _ in range(4)]
    trial.imports(model, "--input", trial.save(inputs[0]), "--prune", str(share))
    assert Counter(trial.ops()) == {
        "conv": 20,
        "add": 8,
        "max_pool": 1,
        "mean": 1,
        "matmul": 1,
    }
    step = trial.graph()["nodes"][-1]["output_scale"]
    session = pruned_like_the_import(model, share)
    for index, x in enumerate(inputs):
        (logits,) = trial.evaluates(trial.save(x))
        errors = (logits - session.run(None, {session.get_inputs()[0].name: x})[0]) / step
        largest, rms = np.abs(errors).max(), np.sqrt(np.mean(errors**2))
        print(f"pruned {share}, input {index}: {largest:.1f} steps of {step:.3f}, {rms:.1f} RMS")
        assert largest < (12 if index else 6) and rms < 3


def test_pruned_resnet18_is_within_one_step(trial, random, model):
    layers = trial.imports(model, "--input", trial.save(image(random)), "--prune", "0.8")
    assert [layer["tolerance"] for layer in layers] == [1] * 21
    assert all(trial.nonzeros(layer.get("weight") or layer["b"]).mean() < 0.201 for layer in layers)
    assert sum(layer["dense_macs"] for layer in trial.passes()) == 1_814_073_344


@pytest.mark.parametrize(
    ("name", "count", "mask"),
    [("distilbert/distilgpt2", 6, "causal"), ("google-bert/bert-base-uncased", 12, "none")],
)
def test_attention_is_near_float64(trial, name, count, mask):
    layers = trial.imports(name, "--prompt", PROMPT)
    assert [(layer["mask"], layer["tolerance"]) for layer in layers] == [(mask, 1.5)] * count
    assert "LayerNorm x" in trial.printed
    trial.passes()
    trial.passes_on_golden("--passes", "3")
