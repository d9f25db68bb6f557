"""Measures real networks' shapes against their bounds, and checks that no benchmark got slower.

Usage: shapes WEFT [flags of `weft run`]. DATA in the environment names the folder of the
trained networks, and NETLIST_FIGURES the file that `power.targets` wrote. A target that is not met
is printed; a failed check ends with status 1.
"""

import json
import operator
import os
import sys
from pathlib import Path
from statistics import geometric_mean

from benchmarks.measure import Layer, bytes_moved, command_line, counters, print_table, run

TESTS = Path(__file__).resolve().parents[2] / "tests"
WORKLOADS = TESTS / "workloads"
RESNET_LAYERS = 7  # the first of shapes.yaml
LARGE_BUILD = ["--array", "16x16", "--buffer-size", "65536", "--bus-width", "512"]
SHORT_SUMS = [384, 768]
NETWORKS = ["resnet8", "kws", "vww", "person_detect"]
MOST_AGAINST_RELEASE = 1.10
MOST_AGAINST_DENSE = 1.05

METHOD = f"""\
Layers run on the default build, with the default options unless a row names others.
- A layer's bound is fixed in tests/workloads/shapes-bounds.json: the roofline of the default
  build, with each tensor in its smallest format and moved once. Bytes are those read and written.
- The matmuls are 128 x K by K x 128 with 50% and 20% non-zeros, from K = {SHORT_SUMS}.
- The large build is `{" ".join(LARGE_BUILD)}`; its bandwidth follows the bus.
- The release's cycles are those in tests/baseline/released-cycles.json.
"""
NETLIST_METHOD = """\
- Area, path and energy are of the netlist of `make synth` on {library}, attention included.
  The path is OpenSTA's, over that of a 17x9 MAC. There is no layout.
- Energy and edges are those of `make power`, on bench.yaml's `sparse-conv`: the later half of the
  first {sampled_cycles:,} cycles, scaled to the layer's. `gate` and `dense` have dense formats.
"""
AT_MOST, AT_LEAST, BELOW = "at most", "at least", "below"
RELATIONS = {AT_MOST: operator.le, AT_LEAST: operator.ge, BELOW: operator.lt}
NETLIST_TARGETS = {
    "logic": ("Logic area, mm²", AT_MOST, 10),
    "with_rams": ("The same with the RAM macros", AT_MOST, 17),
    "path": ("Longest path, in MACs", AT_MOST, 2),
    "gated": ("Share of edges held back: `sparse-conv` in `gate`", AT_LEAST, 0.9),
    "idle": ("The same when idle", AT_LEAST, 0.99),
    "against_gate": ("Energy of `sparse-conv` in `skip`, over `lockstep` in `gate`", BELOW, 1),
    "against_dense": ("The same over `lockstep` in `dense`", AT_MOST, 0.4),
}


def cycles(layer: Layer) -> int:
    return int(counters(layer)["cycles"])


def print_shapes(layers: dict[str, Layer]) -> tuple[list[float], list[float]]:
    """Returns each layer's cycles and bytes over its bound's."""
    bounds = json.loads((WORKLOADS / "shapes-bounds.json").read_text())
    times = [cycles(layer) / bounds[name]["cycles"] for name, layer in layers.items()]
    traffic = [bytes_moved(layer) / bounds[name]["bytes"] for name, layer in layers.items()]
    rows = [
        [
            f"`{name}`",
            ", ".join(tensor["format"] for tensor in list(layer["tensors"].values())[:2]),
            f"{cycles(layer):,}",
            f"{time:.2f}",
            f"{bytes_moved(layer) / 1e3:,.0f}",
            f"{moved:.2f}",
        ]
        for (name, layer), time, moved in zip(layers.items(), times, traffic, strict=True)
    ]
    print_table(["Layer", "Formats", "Cycles", "Over the bound", "kB", "Over the bound"], rows)
    return times, traffic


def matmul(k: int) -> Layer:
    a = {"shape": [128, k], "density": 0.5, "seed": 1}
    b = {"shape": [k, 128], "density": 0.2, "seed": 2}
    return {"name": f"k{k}", "op": "matmul", "a": a, "b": b}


def growth_with_k(command: list[str]) -> list[float]:
    layers = run(command, [matmul(k * factor) for k in SHORT_SUMS for factor in (1, 10)])
    return [cycles(layers[f"k{10 * k}"]) / cycles(layers[f"k{k}"]) for k in SHORT_SUMS]


def gain_of_large_build(command: list[str], small: dict[str, Layer]) -> float:
    names = list(small)[:RESNET_LAYERS]
    chosen = [word for name in names for word in ("--layer", name)]
    large = run([*command, *LARGE_BUILD, *chosen], WORKLOADS / "shapes.yaml")
    return sum(cycles(small[name]) for name in names) / sum(map(cycles, large.values()))


def target_row(name: str, value: float | None, relation: str, target: float) -> list[str]:
    if value is None:
        return [name, "skipped", f"{relation} {target}", ""]
    met = "yes" if RELATIONS[relation](value, target) else "no"
    return [name, f"{value:.{3 if target < 1 else 2}f}", f"{relation} {target}", met]


def print_targets(command: list[str], netlist: dict[str, float | None]) -> None:
    layers = run(command, WORKLOADS / "shapes.yaml")
    times, traffic = print_shapes(layers)
    growth = growth_with_k(command)
    at_most = [
        ("Cycles over the bound, geometric mean", geometric_mean(times), 1.3),
        ("Cycles over the bound, worst", max(times), 1.8),
        ("Bytes over the bound, geometric mean", geometric_mean(traffic), 1.8),
        *(
            (f"Cycles for ten times K = {k}", g, 12)
            for k, g in zip(SHORT_SUMS, growth, strict=True)
        ),
    ]
    rows = [target_row(name, value, AT_MOST, target) for name, value, target in at_most]
    name = "Speed-up of the large build, in the ResNet layers' summed cycles"
    rows.append(target_row(name, gain_of_large_build(command, layers), AT_LEAST, 3.2))
    for key, (name, relation, target) in NETLIST_TARGETS.items():
        rows.append(target_row(name, netlist.get(key), relation, target))
    print_table(["Figure", "Measured", "Target", "Met"], rows)
    if None in map(netlist.get, NETLIST_TARGETS):
        print("The skipped rows need LIBERTY: sg13g2's file, with its RAM macros beside it.\n")


def against_release(command: list[str]) -> dict[str, float]:
    released = json.loads((TESTS / "baseline" / "released-cycles.json").read_text())
    ratios: dict[str, float] = {}
    for file, before in released.items():
        layers = run(command, WORKLOADS / file)
        ratios |= {f"{file} {name}": cycles(layers[name]) / before[name] for name in before}
    return ratios


def against_dense(command: list[str], data: Path) -> dict[str, float]:
    ratios: dict[str, float] = {}
    for network in NETWORKS:
        file = data / "workloads" / "outside" / f"{network}.yaml"
        skip = run([*command, "--mode", "skip"], file)
        dense = run([*command, "--mode", "dense", "--format", "dense"], file)
        ratios |= {f"{network} {name}": cycles(skip[name]) / cycles(dense[name]) for name in skip}
    return ratios


def worst_of(name: str, ratios: dict[str, float], most: float) -> tuple[str, float, float]:
    worst = max(ratios, key=lambda layer: ratios[layer])
    return f"{name}, worst of {len(ratios)} layers ({worst})", ratios[worst], most


def print_checks(command: list[str]) -> bool:
    ratios = against_release(command)
    checks = [
        worst_of("Cycles against the release's", ratios, MOST_AGAINST_RELEASE),
        ("The same, geometric mean", geometric_mean(ratios.values()), 1.0),
    ]
    if data := os.environ.get("DATA"):
        ratios = against_dense(command, Path(data))
        checks.append(worst_of("`skip` against all dense", ratios, MOST_AGAINST_DENSE))
    else:
        print("Skipped the trained networks: DATA names no folder.\n")
    rows = [
        [name, f"{value:.3f}", f"{most:.2f}", "yes" if value <= most else "NO"]
        for name, value, most in checks
    ]
    print_table(["Check", "Measured", "At most", "Passed"], rows)
    return all(value <= most for _, value, most in checks)


if __name__ == "__main__":
    weft = command_line()
    file = os.environ.get("NETLIST_FIGURES")
    figures = json.loads(Path(file).read_text()) if file else {}
    print(METHOD + (NETLIST_METHOD.format(**figures) if figures else ""))
    print_targets(weft, figures)
    sys.exit(not print_checks(weft))
