"""The trained networks as programs on the RTL, against LiteRT on inputs that are new to them.

WEFT_FLAGS in the environment chooses the build, as in WEFT_FLAGS='--array 2x4'.
"""

import os
from pathlib import Path

import numpy as np
import pytest

from test_tflite_network import any_values, reference


@pytest.mark.parametrize("name", ["kws", "resnet8", "vww", "person_detect"])
def test_the_hardware_gives_the_reference_output(trial, random, name):
    assert "DATA" in os.environ, "the trained networks need DATA=folder"
    data = Path(os.environ["DATA"], "data").resolve()
    model, x = data / "models" / f"{name}.tflite", np.load(data / "layers" / f"{name}.npz")["input"]
    trial.imports(model, "--input", trial.save(x))
    # The softmax saturates, so its logits become an output too.
    text, logits = trial.network.read_text(), trial.graph()["nodes"][-1]["input"]
    trial.network.write_text(f"{text}  - {{from: {logits}, name: logits}}\n")

    for other in (np.flip(x, 2).copy(), any_values(random, np.int8, x.shape)):
        flags = os.environ.get("WEFT_FLAGS", "").split()
        report, (scores, sums) = trial.runs_whole([trial.save(other, "other.npy")], *flags)
        interpreter = reference(model, other)
        softmax = next(op for op in interpreter._get_ops_details() if op["op_name"] == "SOFTMAX")
        wanted = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
        np.testing.assert_array_equal(scores, wanted, strict=True)
        assert sums.tobytes() == interpreter.get_tensor(softmax["inputs"][0]).tobytes()
        assert report["on_host"] == ["softmax"] and report["rtl"] == report["golden"]
        print(f"{name}: {report['cycles']} cycles, logits {sums.ravel().tolist()}")
