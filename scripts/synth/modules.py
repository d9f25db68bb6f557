"""Lists each module's own logic, flip-flops and RAM macros, and the longest paths, of a build."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from synth.area import TOTAL, Size, sizes_of
from synth.builds import Build
from synth.delays import Timing
from synth.elaborate import Source, elaborate
from synth.macros import Macro, tiling
from synth.netlist import Netlist
from synth.options import Flow, exit_with, shared_options
from synth.timing import node_names, worst_ends
from synth.tools import BadInput

MOST_PATHS = 6


def instances_of(source: Source, path: str = "") -> Iterator[tuple[str, Source]]:
    yield path, source
    for name, child in source.children:
        yield from instances_of(child, f"{path}.{name}")


def part_of(top: Source, wanted: str) -> Source:
    """The first instance of that module, or whose path ends so."""
    for path, source in instances_of(top):
        if source.name == wanted or path.endswith(f".{wanted}"):
            return source
    raise BadInput(f"{top.name} has no module or instance called {wanted}")


def module_lines(netlist: Netlist, macros: list[Macro]) -> Iterator[str]:
    """By unit, largest first. Modules that differ only in their parameters share a line."""
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, instance in enumerate(netlist.instances):
        members[instance.unit, instance.source.name].append(place)
    groups = np.zeros(len(netlist.instances), np.int32)
    for group, places in enumerate(members.values()):
        groups[places] = group
    sizes = dict(zip(members, sizes_of(netlist, macros, groups), strict=True))
    shapes: dict[int, dict[str, None]] = defaultdict(dict)
    for ram in netlist.rams:
        tiles = tiling(ram, macros)
        made = f" = {tiles.count} of {tiles.macro.depth}x{tiles.macro.width}" if tiles else ""
        shapes[groups[ram.instance]][f"{ram.depth}x{ram.width}{made}"] = None

    def line(name: str, count: object, size: Size, note: str = "") -> str:
        free = size.flip_flops - size.gated_flip_flops
        return (
            f"{name:<32}{count:>6}{size.area / 1e6:>10.3f}{size.flip_flops:>11}{free:>9}"
            f"{size.ram_bits / 8192:>9.1f}{size.ram_area / 1e6:>9.3f}  {note}"
        ).rstrip()

    yield f"{'unit, module':<29}instances logic mm2 flip-flops  ungated  RAM KiB  RAM mm2"
    for unit in sorted({unit for unit, _ in sizes}):
        keys = sorted((key for key in sizes if key[0] == unit), key=lambda key: -sizes[key].area)
        yield line(unit, "", sum((sizes[key] for key in keys), Size()))
        for key in keys:
            rams = ", ".join(shapes[groups[members[key][0]]])
            sources = [netlist.instances[place].source for place in members[key]]
            effort = max(netlist.efforts.get(source, 0) for source in sources)
            note = f"effort {effort + 1}" if effort else rams
            yield line(f"  {key[1]}", len(sources), sizes[key], note)
    yield line(TOTAL, "", sum(sizes.values(), Size()))


def path_lines(netlist: Netlist, timing: Timing, mac: float) -> Iterator[str]:
    """The longest paths, and what each module takes of them. A part's ports have no delay."""
    names, worst = node_names(netlist), list(worst_ends(netlist, timing).items())[:MOST_PATHS]
    paths = timing.traced(netlist, timing.end_nets[[place for _, place in worst]])
    for (end, place), path in zip(worst, paths, strict=True):
        shares: dict[str, float] = defaultdict(float)
        for node, delay in zip(path[-2::-1], np.diff(timing.arrivals[path[::-1]]), strict=True):
            shares[netlist.instances[netlist.owners[node]].source.name] += delay / mac
        through = ", ".join(f"{name} {share:.2f}" for name, share in shares.items() if share > 0.05)
        length = timing.end_delays[place] / mac
        yield f"{length:.2f} MACs from {names[path[-1]]} to {end}: {through}"


def main() -> int:
    parser = shared_options("modules", __doc__, array="8x8")
    add = parser.add_argument
    add("--only", nargs="+", metavar="NAME", help="map just these modules or instances")
    add("--top", help="a module of the RTL to elaborate alone, in place of a build")
    add("--parameter", action="append", default=[], metavar="NAME=VALUE", help="of that module")
    arguments = parser.parse_args()
    if not all(setting.partition("=")[2].isdigit() for setting in arguments.parameter):
        parser.error("--parameter takes NAME=NUMBER")
    given = {name: int(value) for name, value in (text.split("=") for text in arguments.parameter)}
    flow = Flow(arguments)

    def top_of(build: Build) -> Source:
        if arguments.top:
            return elaborate(arguments.top, given, flow.rtl)
        return flow.source(build, given)

    for build in flow.builds[: 1 if arguments.top else None]:
        top = top_of(build)
        for name in arguments.only or [top.name]:
            print(f"\n{name}" + ("" if arguments.top else f" of {build.name}"), flush=True)
            netlist, timing = flow.timed_netlist(part_of(top, name))
            print("\n".join(module_lines(netlist, flow.macros)))
            print("\n".join(path_lines(netlist, timing, flow.mac_delay)))
    return 0


if __name__ == "__main__":
    exit_with("modules", main)
