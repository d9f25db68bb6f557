"""Measures how time and memory grow when one size of a workload is ten times as large."""

import argparse
import json
import random
import struct
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import process_cost

GROWTH = 10
Layer = dict[str, object]


@dataclass(frozen=True)
class Case:
    name: str
    size: int
    write: Callable[[Path, int], list[Layer]]  # the tensor files into a folder, for a size


def conv(height: int = 28, channels: int = 64, filters: int = 64, groups: int = 1) -> list[Layer]:
    inputs = {"shape": [1, channels, height, 28], "density": 0.5}
    weights = {"shape": [filters, channels // groups, 3, 3], "density": 0.2}
    return [{"op": "conv", "input": inputs, "weight": weights, "pad": 1, "groups": groups}]


def matmul(m: int = 128, k: int = 384, n: int = 128) -> list[Layer]:
    a, b = {"shape": [m, k], "density": 0.5}, {"shape": [k, n], "density": 0.2}
    return [{"op": "matmul", "a": a, "b": b}]


def times_vector(matrix: object, columns: int) -> Layer:
    return {"op": "matmul", "a": matrix, "b": {"shape": [columns, 1]}}


def npy(rows: int, columns: int) -> bytes:
    header = f"{{'descr': '|i1', 'fortran_order': True, 'shape': ({rows}, {columns})}}\n".encode()
    values = random.Random(rows).randbytes(rows * columns)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + values


def dense_file(folder: Path, rows: int) -> list[Layer]:
    (folder / "a.npy").write_bytes(npy(rows, 512))
    return [times_vector({"file": "a.npy"}, 512)]


def sparse_file(folder: Path, rows: int) -> list[Layer]:
    columns, entries, dice = 2048, 40 * rows, random.Random(rows)
    with (folder / "a.mtx").open("w") as file:
        file.write(f"%%MatrixMarket matrix coordinate real general\n{rows} {columns} {entries}\n")
        for _ in range(entries):
            file.write(f"{dice.randint(1, rows)} {dice.randint(1, columns)} {dice.random()}\n")
    return [times_vector({"file": "a.mtx"}, columns)]


def inline_values(_: Path, rows: int) -> list[Layer]:
    dice = random.Random(rows)
    return [times_vector([list(dice.randbytes(256)) for _ in range(rows)], 256)]


def archive(folder: Path, layers: int) -> list[Layer]:
    with zipfile.ZipFile(folder / "net.npz", "w", zipfile.ZIP_DEFLATED) as file:
        for layer in range(layers):
            file.writestr(f"x{layer}.npy", npy(8, 32))
    return [times_vector({"file": "net.npz", "key": f"x{layer}"}, 32) for layer in range(layers)]


CASES = [
    Case("conv-height", 28, lambda _, size: conv(height=size)),
    Case("conv-channels", 32, lambda _, size: conv(height=14, channels=size)),
    Case("conv-filters", 64, lambda _, size: conv(filters=size)),
    Case("depthwise", 64, lambda _, size: conv(channels=size, filters=size, groups=size)),
    Case("matmul-m", 256, lambda _, size: matmul(m=size)),
    Case("matmul-k", 384, lambda _, size: matmul(k=size)),
    Case("matmul-long-k", 768, lambda _, size: matmul(k=size)),
    Case("matmul-n", 256, lambda _, size: matmul(n=size)),
    Case("npy-rows", 1024, dense_file),
    Case("mtx-rows", 512, sparse_file),
    Case("inline-rows", 256, inline_values),
    Case("npz-layers", 100, archive),
]


def measure(weft: str, case: Case, size: int, repeats: int) -> list[float]:
    """Returns the cycles, then the least CPU time and the peak memory with and without the RTL."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        workload, report = folder / "net.json", folder / "report.json"
        layers = [{"name": f"L{i}", **layer} for i, layer in enumerate(case.write(folder, size))]
        workload.write_text(json.dumps({"layers": layers}, indent=0))
        figures: list[float] = []
        for model in ("both", "golden"):
            command = [weft, "run", str(workload), "--model", model, "--jobs", "1"]
            command += ["--json", str(report)]
            costs = [process_cost.measure(command, folder) for _ in range(repeats)]
            figures += [min(cost.seconds for cost in costs), costs[-1].mebibytes]
        results = json.loads(report.read_text())["layers"]
        return [sum(layer["golden"]["cycles"] for layer in results), *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft", help="the program")
    parser.add_argument("--case", action="append", choices=[case.name for case in CASES])
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the fastest counts")
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")

    subprocess.run([arguments.weft, "build"], check=True)
    print(f"How many times as much a size of {GROWTH} times takes")
    print(f"{'':34}{'co-simulation':>20}{'golden alone':>20}")
    titles = ("from size", "cycles", "CPU time", "memory", "CPU time", "memory")
    print(f"{'case':14}" + "".join(f"{title:>10}" for title in titles))
    for case in CASES:
        if not arguments.case or case.name in arguments.case:
            usual, large = (
                measure(arguments.weft, case, size, arguments.repeats)
                for size in (case.size, GROWTH * case.size)
            )
            ratios = (f"{after / before:10.1f}" for before, after in zip(usual, large, strict=True))
            print(f"{case.name:14}{case.size:10}" + "".join(ratios), flush=True)


if __name__ == "__main__":
    main()
