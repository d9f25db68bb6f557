"""Measures the area, path, edges and energy that `make bench-shapes` holds against targets."""

import json
from dataclasses import replace
from pathlib import Path

from power.measure import Measurement, idle_after, measure, sampled
from power.study import MOST_CYCLES
from synth.area import TOTAL, sizes_by_unit
from synth.builds import WORKLOADS, Build
from synth.modules import module_lines, path_lines
from synth.netlist import Netlist
from synth.options import Flow, exit_with, shared_options
from synth.replay import Bench
from synth.tools import write_lines

LAYER = "sparse-conv"
TWIN = "lockstep"


def in_modes(
    flow: Flow, build: Build, netlist: Netlist, modes: list[str], most_cycles: int
) -> dict[str, Measurement]:
    """The layer in each mode, and `idle`. Operands are compressed only where zeros are skipped."""
    bench = Bench(build, netlist, flow.rtl, flow.out / build.name)
    recordings = []
    for mode in modes:
        flags = ["--mode", mode, "--format", "auto" if mode == "skip" else "dense"]
        recordings.append(
            sampled(bench.record(WORKLOADS / "bench.yaml", LAYER, most_cycles, flags))
        )
    short = WORKLOADS / "netlist.yaml"
    recordings.append(idle_after(bench.record(short, build.plan(short)[0]["name"])))
    return dict(zip([*modes, "idle"], measure(bench, flow.macros, recordings), strict=True))


def main() -> int:
    parser = shared_options("targets", __doc__, array="8x8")
    parser.add_argument("--cycles", type=int, default=MOST_CYCLES, help="of each run's sample")
    parser.add_argument("--json", type=Path, required=True)
    arguments = parser.parse_args()
    flow = Flow(arguments)
    build = flow.builds[0]
    netlist, timing = flow.timed_netlist(flow.source(build))
    size = sizes_by_unit(netlist, flow.macros)[TOTAL]
    longest = flow.paths(netlist, timing, flow.out / build.name)[0]
    listing = [*module_lines(netlist, flow.macros), *path_lines(netlist, timing, flow.mac_delay)]
    write_lines(flow.out / build.name / "modules.txt", listing)
    own = in_modes(flow, build, netlist, ["skip", "gate"], arguments.cycles)
    twin = replace(build, dataflow=TWIN)
    other = in_modes(flow, twin, flow.netlist(twin), ["gate", "dense"], arguments.cycles)
    figures = {
        "library": flow.library.name,
        "sampled_cycles": arguments.cycles,
        "logic": size.area / 1e6,
        "with_rams": (size.area + size.ram_area) / 1e6 if flow.macros else None,
        "path": longest.delay / flow.opensta_mac_delay,
        "gated": own["gate"].gated_share(),
        "idle": own["idle"].gated_share(),
        "against_gate": own["skip"].energy() / other["gate"].energy(),
        "against_dense": own["skip"].energy() / other["dense"].energy(),
        "runs": {
            f"{one.dataflow} {mode}": {
                "picojoules": run.picojoules,
                "edges": run.edges,
                "cycles": run.cycles,
            }
            for one, runs in [(build, own), (twin, other)]
            for mode, run in runs.items()
        },
    }
    write_lines(arguments.json, [json.dumps(figures, indent=1)])
    return 0


if __name__ == "__main__":
    exit_with("targets", main)
