"""Prints the tables of docs/dataflows.md. Further arguments go to `weft run`."""

from benchmarks.measure import Layer, bytes_moved, command_line, counters, print_table, run, share
from dataflows import DATAFLOWS

PERCENTS = [1, 5, 10, 20, 50, 75, 100]
FORMATS = ["dense", "bitmask", "csr", "rle"]
IDLE_STATES = ["starved", "blocked", "imbalance", "conflict", "tail", "control"]
STATES = ["useful", "wasted", "gated", *IDLE_STATES]
SLOW_BANDWIDTH = 0.5


def conv(percent: int, choice: str, **options: str | float) -> Layer:
    return {
        "name": str((percent, choice)),
        "op": "conv",
        "options": options,
        "input": {"shape": [1, 64, 16, 16], "density": percent / 100, "seed": 1},
        "weight": {"shape": [64, 64, 3, 3], "density": percent / 100, "seed": 2},
        "pad": 1,
        "requant": {"scale": 0.001},
    }


def print_dataflows(command: list[str]) -> None:
    cases = [(percent, dataflow) for percent in PERCENTS for dataflow in DATAFLOWS]
    layers = run(command, [conv(*case, dataflow=case[1]) for case in cases])
    rows = []
    for percent, dataflow in cases:
        layer = layers[str((percent, dataflow))]
        totals = [f"{counters(layer)['cycles']:,}", f"{bytes_moved(layer) / 1e3:.0f}"]
        shares = [f"{100 * share(layer, state):.0f}" for state in STATES]
        rows.append([f"{percent}%", f"`{dataflow}`", *totals, *shares])
    print_table(["Density", "Dataflow", "Cycles", "kB moved", *STATES], rows)


def formatted(percent: int, name: str) -> Layer:
    return conv(percent, name, format=name, bandwidth=SLOW_BANDWIDTH)


def operand_bytes(layer: Layer) -> int:
    return sum(layer["tensors"][key]["stored_bytes"] for key in ("input", "weight"))


def last_paying_percent(command: list[str], name: str, dense_bytes: int) -> int:
    """By bisection: a format's size only grows with the density."""
    pays, loses = 0, 101
    while loses - pays > 1:
        middle = (pays + loses) // 2
        (layer,) = run([*command, "--model", "golden"], [formatted(middle, name)]).values()
        pays, loses = (middle, loses) if operand_bytes(layer) < dense_bytes else (pays, middle)
    return pays


def print_formats(command: list[str]) -> None:
    layers = run(command, [formatted(percent, name) for percent in PERCENTS for name in FORMATS])
    rows = []
    for percent in PERCENTS:
        runs = [layers[str((percent, name))] for name in FORMATS]
        cells = [f"{operand_bytes(r) / 1e3:.1f} kB; {counters(r)['cycles']:,}" for r in runs]
        rows.append([f"{percent}%", *cells])
    dense_bytes = operand_bytes(layers[str((100, "dense"))])
    limits = [f"{last_paying_percent(command, name, dense_bytes)}%" for name in FORMATS[1:]]
    rows.append(["Smaller than `dense` up to", "", *limits])
    print_table(["Density", *(f"`{name}`" for name in FORMATS)], rows)


if __name__ == "__main__":
    print_dataflows(command_line())
    print_formats(command_line())
