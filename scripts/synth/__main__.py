"""Maps each dataflow to a cell library; reports area and timing; simulates the netlist."""

import json
from collections import Counter
from dataclasses import asdict

from synth.area import TOTAL, Size, sizes_by_unit
from synth.builds import WORKLOADS, Build
from synth.macros import Macro, tiling
from synth.netlist import Netlist
from synth.options import LIMIT_IN_MACS, Flow, exit_with, shared_options
from synth.replay import Bench
from synth.timing import TimedPath, write_netlist
from synth.tools import DesignFault, write_lines

MOST_SHOWN = 10
STEPS = ["timing", "simulation"]


def slow_paths(paths: list[TimedPath], mac: float) -> list[str]:
    return [
        f"the path from {path.start} to {path.end} takes {path.delay / mac:.2f} MACs"
        for path in paths
        if path.delay > LIMIT_IN_MACS * mac
    ]


def print_sizes(sizes: dict[str, Size]) -> None:
    print("  unit        logic mm2     cells  flip-flops  gated   gates  RAM KiB  RAM mm2")
    for unit, size in sorted(sizes.items(), key=lambda item: (item[0] == TOTAL, -item[1].area)):
        print(
            f"  {unit:<12}{size.area / 1e6:>9.2f}{size.cells:>10}{size.flip_flops:>12}"
            f"{size.gated_flip_flops / max(size.flip_flops, 1):>7.0%}{size.clock_gates:>8}"
            f"{size.ram_bits / 8192:>9.1f}{size.ram_area / 1e6:>9.2f}",
            flush=True,
        )


def print_rams(netlist: Netlist, macros: list[Macro]) -> None:
    shapes = Counter((ram.depth, ram.width, tiling(ram, macros)) for ram in netlist.rams)
    for (depth, width, tiles), count in shapes.most_common():
        if tiles:
            filled = depth * width / (tiles.count * tiles.macro.depth * tiles.macro.width)
            print(
                f"  {count:>4} RAMs of {depth} x {width}: "
                f"{tiles.count} {tiles.macro.name} each, {filled:.0%} filled"
            )


def simulate(bench: Bench) -> list[str]:
    workloads = [WORKLOADS / "netlist.yaml"]
    if bench.build.attends():
        workloads.append(WORKLOADS / "netlist-attention.yaml")
    try:
        recordings = [one for workload in workloads for one in bench.record_all(workload)]
        bench.replay(recordings)
    except DesignFault as fault:
        return [str(fault)]
    print(f"  the netlist does as the RTL in every cycle of {len(recordings)} layers")
    return []


def synthesise(flow: Flow, build: Build, mac: float, skipped: list[str]) -> list[str]:
    """Returns the failures."""
    folder = flow.out / build.name
    print(f"\n{build.name}, in {folder}", flush=True)
    netlist, timing = flow.timed_netlist(flow.source(build))
    sizes = sizes_by_unit(netlist, flow.macros)
    print_sizes(sizes)
    print_rams(netlist, flow.macros)
    write_netlist(netlist, LIMIT_IN_MACS * mac, flow.read_delay, folder)
    paths = [] if "timing" in skipped else flow.paths(netlist, timing, folder)
    for worst in paths[:1]:
        print(f"  critical path: {worst.delay:.2f} ns, {worst.delay / mac:.2f} MACs")
        print(f"    from {worst.start}\n    to   {worst.end}", flush=True)
    failures = [] if "simulation" in skipped else simulate(Bench(build, netlist, flow.rtl, folder))
    failures += slow_paths(paths, mac)
    report = {
        "library": flow.library.name,
        "mac_delay": mac,
        "sizes": {unit: asdict(size) for unit, size in sizes.items()},
        "paths": list(map(asdict, paths)),
        "skipped": skipped,
        "failures": failures,
    }
    write_lines(folder / "report.json", [json.dumps(report, indent=1)])
    return failures


def main() -> int:
    parser = shared_options("synth", __doc__, array="2x2")
    parser.add_argument("--skip", nargs="+", choices=STEPS, default=[])
    arguments = parser.parse_args()
    flow = Flow(arguments)
    mac = flow.opensta_mac_delay
    print(f"A MAC takes {mac:.2f} ns, and a path may take {LIMIT_IN_MACS} MACs.")
    results = {build.name: synthesise(flow, build, mac, arguments.skip) for build in flow.builds}
    print()
    without = f", without {' and '.join(arguments.skip)}" if arguments.skip else ""
    for name, failures in results.items():
        print(f"{name}: {'FAIL' if failures else 'PASS'}{without}")
        for failure in failures[:MOST_SHOWN]:
            print(f"  {failure}")
        if failures[MOST_SHOWN:]:
            print(f"  and {len(failures) - MOST_SHOWN} more, which report.json lists")
    print("This holds for this array alone: paths grow with it.")
    return int(any(results.values()))


if __name__ == "__main__":
    exit_with("synth", main)
