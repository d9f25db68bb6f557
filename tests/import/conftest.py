"""Runs weft-import and weft as a user does; `make test-import` says where they are."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml

sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))


class Trial:
    def __init__(self, folder):
        self.folder = folder
        self.out = folder / "out"
        self.workload = self.out / "workload.yaml"
        self.network = self.out / "network.yaml"

    def save(self, values, name="x.npy"):
        np.save(self.folder / name, values)
        return self.folder / name

    def call(self, *arguments):
        command = [os.environ["WEFT_IMPORT"], "--out", self.out, *arguments]
        return subprocess.run(command, capture_output=True, text=True, cwd=self.folder)

    def imports(self, *arguments):
        """Returns the workload's layers, and keeps what the importer printed."""
        result = self.call(*arguments)
        assert (result.returncode, result.stderr) == (0, "")
        self.printed, self.has_compiled = result.stdout, False
        return yaml.safe_load(self.workload.read_text())["layers"]

    def refuses(self, *arguments):
        result = self.call(*arguments)
        assert result.returncode == 2, result.stdout + result.stderr
        assert "Traceback" not in result.stderr and "WARNING" not in result.stderr
        assert not self.out.is_dir()
        return result.stderr

    def array(self, reference):
        with np.load(self.out / reference["file"]) as archive:
            return archive[reference["key"]]

    def assert_expects(self, layer, original, share=0.04):
        """`original` is a float result, in the layer's shape."""
        error = np.abs(self.array(layer["expect"]) - original).max()
        assert error <= share * np.abs(original).max(), layer["name"]

    def nonzeros(self, reference):
        return self.array(reference) != reference.get("zero_point", 0)

    def passes(self, *flags):
        report = self.folder / "report.json"
        command = [os.environ["WEFT"], "run", self.workload, "--json", report, *flags]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr or result.stdout
        assert "wrap" not in result.stderr
        return json.loads(report.read_text())["layers"]

    def passes_on_golden(self, *flags):
        return self.passes("--model", "golden", *flags)

    def call_evaluator(self, *inputs):
        command = [os.environ["WEFT_EVALUATE"], self.network, self.folder, *inputs]
        return subprocess.run(command, capture_output=True, text=True, cwd=self.folder)

    def evaluates(self, *inputs):
        """Returns the network's outputs, and keeps its nodes' files and distances from `expect`."""
        result = self.call_evaluator(*inputs)
        assert (result.returncode, result.stderr) == (0, "")
        lines = [line.split(" ", 1) for line in result.stdout.splitlines()]
        names = [name for kind, name in lines if kind == "node"]
        self.nodes = {name: self.folder / f"node{at}.npy" for at, name in enumerate(names)}
        self.distances = [float(steps) for kind, steps in lines if kind == "distance"]
        count = len(self.graph()["outputs"])
        outputs = [np.load(self.folder / f"output{at}.npy") for at in range(count)]
        if not self.has_compiled:  # which checks every tensor of the program against its node
            self.has_compiled = True
            compiled = self.runs_whole(inputs, "--model", "golden")[1]
            np.testing.assert_array_equal(compiled[0], outputs[0], strict=True)
        return outputs

    def runs_whole(self, inputs, *flags):
        """Returns the report's `network`, and the outputs of the compiled program."""
        report, out = self.folder / "whole.json", self.folder / "whole"
        command = [os.environ["WEFT"], "run", self.network, "--json", report, "--out", out, *flags]
        command += [word for file in inputs for word in ("--input", file)]
        result = subprocess.run(command, capture_output=True, text=True, cwd=self.folder)
        assert result.returncode == 0, result.stderr or result.stdout
        files = [out / "output.npy", *sorted(out.glob("output-*.npy"))]
        return json.loads(report.read_text())["network"], [np.load(file) for file in files]

    def graph(self):
        return yaml.safe_load(self.network.read_text())

    def ops(self):
        return [node["op"] for node in self.graph()["nodes"]]


@pytest.fixture
def trial(tmp_path):
    return Trial(tmp_path)


@pytest.fixture
def random():
    return np.random.default_rng(1)
