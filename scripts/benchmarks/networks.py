"""Runs four trained networks whole, and sets their cycles beside those of Arm's Ethos-U55.

Usage: networks WEFT [flags of `weft run`]. In the environment, DATA names the folder of
the networks and WEFT_IMPORT the importer. A missed target ends with status 1.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from benchmarks.measure import Layer, command_line, print_table, report_of

# One inference on 64 MACs, as estimated by Vela 5.2.0. docs/networks.md has its command.
ETHOS_CYCLES = {"kws": 137_709, "resnet8": 356_303, "vww": 355_816, "person_detect": 355_441}
MEMORY = ["--bus-width", "64", "--latency", "32"]
MOST_OF_EACH, MOST_IN_THE_MEAN = 0.40, 0.28


def run_whole(command: list[str], data: Path, name: str) -> Layer:
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "input.npy")
        with np.load(data / "layers" / f"{name}.npz") as archive:
            np.save(sample, archive["input"])
        model, out = data / "models" / f"{name}.tflite", Path(folder, "network")
        subprocess.run(
            [os.environ["WEFT_IMPORT"], model, "--input", sample, "--out", out],
            check=True,
            stdout=subprocess.DEVNULL,
        )
        network: Layer = report_of([*command, *MEMORY], out / "network.yaml")["network"]
        return network


def main() -> None:
    command = command_line()
    if "DATA" not in os.environ:
        sys.exit("the trained networks need DATA=folder")
    data = Path(os.environ["DATA"], "data")
    networks = {name: run_whole(command, data, name) for name in ETHOS_CYCLES}
    shares = {name: run["cycles"] / ETHOS_CYCLES[name] for name, run in networks.items()}
    print(f"Cycles from the one start to the one done, with `{' '.join(MEMORY)}`.")
    print("Ethos-U55's are its compiler's estimates. Areas are not compared.\n")
    rows = [
        [
            f"`{name}`",
            f"{run['jobs']}",
            f"{run['program_bytes'] / 1e3:,.0f}",
            f"{run['arena_bytes'] / 1e3:,.0f}",
            f"{run['cycles']:,}",
            f"{ETHOS_CYCLES[name]:,}",
            f"{shares[name]:.1%}",
        ]
        for name, run in networks.items()
    ]
    heading = ["Network", "Jobs", "Program, kB", "Arena, kB", "Cycles", "Ethos-U55", "Share"]
    print_table(heading, rows)
    largest, mean = max(shares.values()), geometric_mean(shares.values())
    print(f"Largest share: {largest:.1%}; the target is {MOST_OF_EACH:.0%}.")
    print(f"Geometric mean: {mean:.2%}; the target is {MOST_IN_THE_MEAN:.0%}.")
    if largest > MOST_OF_EACH or mean > MOST_IN_THE_MEAN:
        sys.exit("a target is missed")


if __name__ == "__main__":
    main()
