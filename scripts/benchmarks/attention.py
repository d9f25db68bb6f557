"""Prints the tables of docs/attention.md. Further arguments go to `weft run`."""

from pathlib import Path

from benchmarks.measure import Layer, bytes_moved, command_line, counters, print_table, run, share

# Queries and keys.
LENGTHS = [(64, 64), (256, 256), (1024, 1024), (4096, 4096), (64, 32768), (1, 32768)]
BANDWIDTHS = [16, 4, 1]
HEAD_SIZE = 64
SCALE = 0.0136  # gives the logits a standard deviation of about 1
SPARSITY = Path(__file__).resolve().parents[2] / "tests/workloads/attention.yaml"


def cycles_cell(layer: Layer) -> str:
    return f"{counters(layer)['cycles']:,} ({share(layer, 'useful', 'wasted'):.1%})"


def megabytes_cell(layer: Layer) -> str:
    return f"{bytes_moved(layer) / 1e6:.2f}"


def head(queries: int, keys: int, passes: int, bandwidth: int) -> Layer:
    return {
        "name": str((queries, keys, passes, bandwidth)),
        "op": "attention",
        "options": {"passes": passes, "bandwidth": bandwidth},
        "q": {"shape": [1, queries, HEAD_SIZE], "scale": SCALE, "seed": 1},
        "k": {"shape": [1, keys, HEAD_SIZE], "scale": SCALE, "seed": 2},
        "v": {"shape": [1, keys, HEAD_SIZE], "seed": 3},
    }


def print_cascades(command: list[str]) -> None:
    cases = [(*length, passes) for length in LENGTHS for passes in (1, 3)]
    heads = [head(*case, bandwidth) for case in cases for bandwidth in BANDWIDTHS]
    layers = run(command, heads)
    rows = []
    for case in cases:
        runs = [layers[str((*case, bandwidth))] for bandwidth in BANDWIDTHS]
        sizes = [f"{number:,}" for number in case]
        rows.append([*sizes, megabytes_cell(runs[0]), *map(cycles_cell, runs)])
    rates = [f"At {bandwidth} B/cycle" for bandwidth in BANDWIDTHS]
    print_table(["Queries", "Keys", "Passes", "MB moved", *rates], rows)


def print_sparsity(command: list[str]) -> None:
    layers = run(command, SPARSITY)
    dense = counters(layers["dense"])["cycles"]
    rows = [
        [
            f"`{name}`",
            cycles_cell(layer),
            f"{dense / counters(layer)['cycles']:.2f}x",
            megabytes_cell(layer),
            f"{layer['accuracy']['worst_error']:.3f}",
        ]
        for name, layer in layers.items()
    ]
    print_table(["Layer", "Cycles", "Speed-up", "MB moved", "Worst error"], rows)


if __name__ == "__main__":
    print_cascades(command_line())
    print_sparsity(command_line())
