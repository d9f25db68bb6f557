"""Times Weft's simulators, and others beside them, and holds the ratios against their targets.

Fails if Weft misses a target against its first release.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks import peers, scalesim_inputs
from benchmarks.process_cost import Cost, measure, median

PARTS = ["weft", "peers", "jobs"]
REGRESSION = ["regress", "--seed", "1", "--dataflow", "os", "--array", "2x4"]
ALL = "all layers"
GOLDEN_TURNS = 5  # for each of the others, as its runs are short


@dataclass(frozen=True)
class Tree:
    """One version of Weft, with models of its own."""

    weft: str
    cache: Path

    def run(self, arguments: list[str], folder: Path) -> Cost:
        os.environ.update(WEFT_CACHE=str(self.cache), CCACHE_DISABLE="1")
        return measure([self.weft, "run", *arguments, "--jobs", "1"], folder)

    def run_built(self, arguments: list[str], folder: Path) -> Cost:
        cost = self.run(arguments, folder)
        return self.run(arguments, folder) if "weft: building" in cost.output else cost


@dataclass(frozen=True)
class Layer:
    cycles: int
    costs: dict[str, Cost]  # for each --model
    released: dict[str, Cost]  # the same of the first release, if that runs

    def over_release(self, model: str) -> float:
        return self.costs[model].seconds / self.released[model].seconds


@dataclass(frozen=True)
class Ratio:
    what: str
    value: float
    target: float
    is_ceiling: bool = False

    @property
    def is_met(self) -> bool:
        return self.value <= self.target if self.is_ceiling else self.value >= self.target

    def __str__(self) -> str:
        target = f"at {'most' if self.is_ceiling else 'least'} {self.target:.3g}"
        return row(self.what, f"{self.value:.2f}", target, "met" if self.is_met else "MISSED")


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def print_header(title: str, *columns: str) -> None:
    print(f"\n{title}\n\n{row(*columns)}\n|---|{'--:|' * (len(columns) - 1)}", flush=True)


def seconds(cost: Cost) -> str:
    return f"{cost.seconds:.{3 if cost.seconds < 1 else 2 if cost.seconds < 10 else 1}f} s"


def measure_first_runs(trees: list[Tree], chosen: list[str], folder: Path) -> None:
    title = "A first run of all layers, with the model's build and no ccache; once"
    print_header(title, "Version", "CPU time", "Wall time")
    for tree, name in zip(trees, ("This one", "0.1.0"), strict=False):
        cost = tree.run(chosen, folder)
        print(row(name, seconds(cost), f"{cost.wall_seconds:.1f} s"), flush=True)


def measure_layer(trees: list[Tree], chosen: list[str], repeats: int, folder: Path) -> Layer:
    report = folder / "report.json"
    trees[0].run([*chosen, "--model", "golden", "--json", str(report)], folder)
    cycles = sum(layer["golden"]["cycles"] for layer in json.loads(report.read_text())["layers"])
    runs: list[dict[str, list[Cost]]] = [{} for _ in trees]
    # In turns, so that a machine whose speed drifts treats all alike.
    for model in ["both", "rtl", *["golden"] * GOLDEN_TURNS] * repeats:
        for tree, own in zip(trees[:1] if model == "rtl" else trees, runs, strict=False):
            own.setdefault(model, []).append(tree.run_built([*chosen, "--model", model], folder))
    ours, *others = ({model: median(costs) for model, costs in own.items()} for own in runs)
    return Layer(cycles, ours, others[0] if others else {})


def measure_layers(
    trees: list[Tree], chosen: list[str], repeats: int, folder: Path
) -> dict[str, Layer]:
    """`chosen` is the workload, and the flags that pick its layers."""
    listing = trees[0].run([*chosen, "--list"], folder).output
    names = [line.split()[0] for line in listing.splitlines()]
    over = ["Over 0.1.0's"] * (len(trees) - 1)
    print_header(
        f"CPU time of whole processes on one core, with the model built; median of {repeats}",
        *("Layer", "Cycles", "Co-simulation", *over, "Golden alone", *over),
        *("RTL alone", "Its kHz", "Peak MiB"),
    )
    layers = {}
    for name in [*names, ALL]:
        arguments = chosen if name == ALL else [chosen[0], "--layer", name]
        layer = layers[name] = measure_layer(trees, arguments, repeats, folder)
        cells = [name if name == ALL else f"`{name}`", f"{layer.cycles:,}"]
        for model in ("both", "golden"):
            cells += [seconds(layer.costs[model])]
            cells += [f"{layer.over_release(model):.2f}"] if over else []
        rtl = layer.costs["rtl"]
        cells += [seconds(rtl), f"{layer.cycles / rtl.seconds / 1000:.0f}"]
        print(row(*cells, f"{layer.costs['both'].mebibytes:.0f}"), flush=True)
    return layers


def release_ratios(whole: Layer) -> list[Ratio]:
    return [
        Ratio(f"{ALL}: co-simulation's time / 0.1.0's", whole.over_release("both"), 2 / 3, True),
        Ratio(f"{ALL}: the golden model's time / 0.1.0's", whole.over_release("golden"), 1, True),
    ]


def own_ratios(layers: dict[str, Layer]) -> list[Ratio]:
    both, rtl = (layers[ALL].costs[model].seconds for model in ("both", "rtl"))
    ratios = [Ratio(f"{ALL}: co-simulation's time / the RTL's alone", both / rtl, 1.15, True)]
    if sparse := layers.get("sparse-conv"):
        gain = sparse.costs["rtl"].seconds / sparse.costs["golden"].seconds
        ratios.append(Ratio("sparse-conv: the RTL's time / the golden model's", gain, 10))
    return ratios


def print_peer_header(peer: str) -> None:
    columns = (f"{peer}'s cycles", "Weft's", "Ratio", f"{peer}'s time", "Over co-simulation's")
    print_header(f"{peer}, once", "Layer", *columns, "Its peak MiB")


def print_peer(name: str, layer: Layer, cycles: int, peer: Cost) -> None:
    of_cycles = (f"{cycles:,}", f"{layer.cycles:,}", f"{cycles / layer.cycles:.2f}")
    of_time = (seconds(peer), f"{peer.seconds / layer.costs['both'].seconds:.0f}")
    print(row(f"`{name}`", *of_cycles, *of_time, f"{peer.mebibytes:.0f}"), flush=True)


def scalesim_ratios(layers: dict[str, Layer], folder: Path) -> list[Ratio]:
    name = scalesim_inputs.LAYER
    if name not in layers:
        return []
    print_peer_header("SCALE-Sim")
    cycles, peer = peers.run_scalesim(folder)
    print_peer(name, layers[name], cycles, peer)
    both, golden = layers[name].costs["both"], layers[name].costs["golden"]
    return [
        Ratio(f"{name}: SCALE-Sim's time / co-simulation's", peer.seconds / both.seconds, 20),
        Ratio(f"{name}: SCALE-Sim's time / the golden model's", peer.seconds / golden.seconds, 500),
        Ratio(f"{name}: SCALE-Sim's memory / co-simulation's", peer.mebibytes / both.mebibytes, 10),
    ]


def stonne_ratios(program: str, layers: dict[str, Layer], folder: Path) -> list[Ratio]:
    ratios = []
    print_peer_header("STONNE")
    for name in (name for name in layers if name in peers.STONNE_LAYERS):
        cycles, peer = peers.run_stonne(program, name, folder)
        print_peer(name, layers[name], cycles, peer)
        if name in ("matmul-256", "matmul-576"):
            gain = peer.seconds / layers[name].costs["both"].seconds
            ratios.append(Ratio(f"{name}: STONNE's time / co-simulation's", gain, 100))
        if name == "matmul-256":
            ratios.append(
                Ratio(f"{name}: STONNE's cycles / Weft's", cycles / layers[name].cycles, 4)
            )
    return ratios


def jobs_ratios(weft: str, cases: int, repeats: int, folder: Path) -> list[Ratio]:
    if len(os.sched_getaffinity(0)) < 2:
        print("Two jobs are not measured, as there is only one core")
        return []
    regress = [weft, *REGRESSION, "--out", str(folder)]
    subprocess.run([*regress, "--count", "1"], check=True, stdout=subprocess.DEVNULL)  # the model
    regress += ["--count", str(cases), "--jobs"]
    turns = [[measure([*regress, jobs], folder) for jobs in "12"] for _ in range(repeats)]
    one, two = sorted(turns, key=lambda t: t[0].wall_seconds / t[1].wall_seconds)[repeats // 2]
    print(f"A regression of {cases} cases; median of {repeats}")
    for title, cost in (("one job", one), ("two jobs", two)):
        print(f"{title:14}{cost.wall_seconds:9.2f} s wall{cost.seconds:9.2f} s CPU")
    return [
        Ratio("regression: one job's wall time / two's", one.wall_seconds / two.wall_seconds, 1.8)
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft", help="the program")
    parser.add_argument("workload")
    parser.add_argument("--part", action="append", choices=PARTS, help="peers includes weft")
    parser.add_argument("--base", type=Path, metavar="TREE", help="the first release, built")
    parser.add_argument("--stonne", metavar="PROGRAM", help="runs it on the same layers")
    parser.add_argument("--layer", action="append", default=[], help="only this one")
    parser.add_argument("--repeats", type=int, default=3, help="runs of Weft behind each median")
    parser.add_argument("--cases", type=int, default=2000, help="in the regression")
    arguments = parser.parse_args()
    if arguments.repeats < 1 or arguments.cases < 1:
        parser.error("--repeats and --cases must be at least 1")
    if arguments.base:
        arguments.base = arguments.base.expanduser() / "build/weft"
        if not os.access(arguments.base, os.X_OK):
            parser.error(f"{arguments.base} is no program; name a built tree of the first release")
    if arguments.stonne:
        found = shutil.which(os.path.expanduser(arguments.stonne))
        if not found:
            parser.error(f"{arguments.stonne} is not a program; name STONNE's binary")
        arguments.stonne = found
    return arguments


def time_layers(arguments: argparse.Namespace, folder: Path) -> dict[str, Layer]:
    trees = [Tree(arguments.weft, folder / "models")]
    if arguments.base:
        trees.append(Tree(str(arguments.base), folder / "released-models"))
    chosen = [arguments.workload, *(word for name in arguments.layer for word in ("--layer", name))]
    measure_first_runs(trees, chosen, folder)  # on all cores
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    return measure_layers(trees, chosen, arguments.repeats, folder)


def main() -> int:
    arguments = parse_arguments()
    parts = arguments.part or PARTS
    binding, ratios = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if "jobs" in parts:
            ratios += jobs_ratios(arguments.weft, arguments.cases, arguments.repeats, folder)
        if "weft" in parts or "peers" in parts:
            layers = time_layers(arguments, folder)
            binding = release_ratios(layers[ALL]) if arguments.base else []
            ratios += own_ratios(layers)
            if "peers" in parts:
                ratios += scalesim_ratios(layers, folder)
            if arguments.stonne:
                ratios += stonne_ratios(arguments.stonne, layers, folder)
    print_header("Targets", "Ratio", "Measured", "Target", "Result")
    for ratio in ratios + binding:
        print(ratio)
    return int(not all(ratio.is_met for ratio in binding))


if __name__ == "__main__":
    sys.exit(main())
