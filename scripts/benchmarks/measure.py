"""Runs `weft run` and prints Markdown tables of its reports, for the scripts that fill the docs."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Layer = dict[str, Any]


def command_line() -> list[str]:
    """The `weft run` command that the script's own arguments ask for."""
    if len(sys.argv) < 2:
        sys.exit(f"usage: {sys.argv[0]} WEFT [flags of `weft run`]")
    return [sys.argv[1], "run", *sys.argv[2:]]


def report_of(command: list[str], workload: Path | list[Layer]) -> Layer:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        if isinstance(workload, list):
            text = json.dumps({"layers": workload})
            workload = Path(folder, "workload.json")
            workload.write_text(text)
        done = subprocess.run(
            [*command, str(workload), "--json", str(report)], stdout=subprocess.PIPE
        )
        if done.returncode != 0:
            sys.exit(f"{done.stdout.decode()}\nweft ended with status {done.returncode}")
        whole: Layer = json.loads(report.read_text())
        return whole


def run(command: list[str], workload: Path | list[Layer]) -> dict[str, Layer]:
    """The report's layers by name."""
    return {layer["name"]: layer for layer in report_of(command, workload)["layers"]}


def counters(layer: Layer) -> Layer:
    side: Layer = layer["rtl"] or layer["golden"]
    return side


def share(layer: Layer, *states: str) -> float:
    cycles: dict[str, int] = counters(layer)["pe_cycles"]
    return sum(cycles[state] for state in states) / sum(cycles.values())


def bytes_moved(layer: Layer) -> int:
    moved: dict[str, int] = counters(layer)["bytes"]
    return moved["read"] + moved["written"]


def print_table(heading: list[str], rows: list[list[str]]) -> None:
    for cells in [heading, ["--:"] * len(heading), *rows]:
        print(f"| {' | '.join(cells)} |")
    print()
