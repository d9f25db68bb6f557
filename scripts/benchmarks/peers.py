"""Runs other simulators on layers of tests/workloads/bench.yaml, with 64 multipliers."""

import csv
import re
import sys
from pathlib import Path

from benchmarks import scalesim_inputs
from benchmarks.process_cost import Cost, measure


def sparse_gemm(m: int, n: int, k: int, mk_zeros: int, kn_zeros: int) -> str:
    """Zeros are percentages. STONNE skips those of MK, which stays, so that is the sparser one."""
    # It makes a zero where a draw from 0 to 99 is at most the flag.
    zeros = f"-MK_sparsity={mk_zeros - 1} -KN_sparsity={kn_zeros - 1}"
    return f"-SparseGEMM -M={m} -N={n} -K={k} -dataflow=MK_STA_KN_STR {zeros}"


STONNE_LAYERS = {
    # Its convolutions skip nothing, so this one is unrolled: filters by pixels by weights.
    "sparse-conv": sparse_gemm(64, 784, 576, 80, 50),
    # A tile is the 64 channels of one tap, which keeps every multiplier busy.
    "dense-conv": "-CONV -R=3 -S=3 -C=64 -G=1 -K=64 -N=1 -X=28 -Y=28 -accumulation_buffer=1 "
    "-T_R=1 -T_S=1 -T_C=64 -T_G=1 -T_K=1 -T_N=1 -T_X_=1 -T_Y_=1",
    "matmul-256": sparse_gemm(256, 256, 256, 70, 70),
    "matmul-576": sparse_gemm(64, 676, 576, 80, 50),
    "matmul-128": sparse_gemm(128, 128, 128, 90, 90),
}


def run_scalesim(folder: Path) -> tuple[int, Cost]:
    """Returns the cycles and the cost."""
    flags = scalesim_inputs.write(folder)
    results = folder / "results"
    cost = measure([sys.executable, "-m", "scalesim.scale", *flags, "-p", str(results)], folder)
    with next(results.glob("*/COMPUTE_REPORT.csv")).open(newline="") as report:
        row = next(csv.DictReader(report, skipinitialspace=True))
    return int(row["Total Cycles (incl. prefetch)"]), cost


def run_stonne(program: str, layer: str, folder: Path) -> tuple[int, Cost]:
    """Returns the cycles and the cost."""
    command = ["env", f"OUTPUT_DIR={folder}", program, *STONNE_LAYERS[layer].split()]
    cost = measure([*command, "-num_ms=64", "-dn_bw=64", "-rn_bw=64"], folder)
    cycles = re.search(r"Number of cycles running: (\d+)", cost.output)
    if not cycles:
        sys.exit(f"{program} printed no cycle count; is it STONNE?")
    return int(cycles[1]), cost
