"""The constraints, and the longest path to each register. OpenSTA times the longest of those."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from synth.delays import Timing
from synth.library import Role
from synth.netlist import CLOCK, Netlist, Nets, keep_only
from synth.tools import SynthesisError, run, write_lines
from synth.verilog import macro_library_lines, netlist_lines

SCRIPT = Path(__file__).with_name("timing.tcl")
END = re.compile(r"^end (\S+) (\S+) (\S+)$", re.MULTILINE)
CONFIRMED = 40  # registers, whose paths OpenSTA times
SCAN = "test_enable_i"


@dataclass(frozen=True)
class TimedPath:
    delay: float  # in ns, from the clock's edge, the setup time included
    start: str
    end: str


def constraint_lines(netlist: Netlist, period: float) -> Iterator[str]:
    def ports(names: list[str]) -> str:
        return f"[get_ports {{{' '.join(names)}}}]"

    period /= netlist.library.units.nanoseconds
    inputs = [port for port in netlist.inputs if port != CLOCK]
    yield "# Ports may take the whole period. Give them your own delays."
    yield f"create_clock -name clock -period {period:.3f} {ports([CLOCK])}"
    yield f"set_input_delay 0 -clock clock {ports(inputs)}"
    yield "set_output_delay 0 -clock clock [all_outputs]"
    if SCAN in inputs:
        yield f"set_case_analysis 0 {ports([SCAN])}"


def write_netlist(netlist: Netlist, period: float, read_delay: float, folder: Path) -> None:
    """The times are in ns."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(netlist.library.path, folder / "cells.lib")
    write_lines(folder / "netlist.v", netlist_lines(netlist))
    write_lines(folder / "macros.lib", macro_library_lines(netlist, read_delay))
    write_lines(folder / "constraints.sdc", constraint_lines(netlist, period))


def node_names(netlist: Netlist) -> dict[int, str]:
    """The register, RAM, port or clock gate of each node at which a path may start or end."""
    names = {
        node: f"{netlist.instances[netlist.owners[node]].path}(clock gate)"
        for node in np.flatnonzero(netlist.having(Role.GATE, Role.GATE_PART)).tolist()
    }
    groups = [*netlist.registers, *netlist.inputs.items(), *netlist.outputs.items()]
    for ram in netlist.rams:
        groups += [(netlist.instances[ram.instance].path[:-1], nets) for nets in ram.pins.values()]
    return names | {net: name for name, nets in groups for net in nets.tolist()}


def worst_ends(netlist: Netlist, timing: Timing) -> dict[str, int]:
    """For each register, longest first, the place in `timing.ends` of its latest bit."""
    names, ends = node_names(netlist), timing.ends.tolist()
    worst: dict[str, int] = {}
    for place in np.argsort(-timing.end_delays, kind="stable").tolist():
        worst.setdefault(names[ends[place]], place)
    return worst


def paths_of(netlist: Netlist, timing: Timing) -> list[TimedPath]:
    """One for each register, longest first."""
    names, worst = node_names(netlist), worst_ends(netlist, timing)
    starts = timing.traced(netlist, timing.end_nets[list(worst.values())])[:, -1].tolist()
    return [
        TimedPath(float(timing.end_delays[place]), names[start], end)
        for (end, place), start in zip(worst.items(), starts, strict=True)
    ]


def cones_of(netlist: Netlist, ends: Nets) -> Netlist:
    """All that decides when these nodes' inputs settle: their logic, and the cells that load it."""
    part = replace(netlist, fanins=netlist.fanins.copy())
    is_state, (clock,) = part.having(Role.FLIP_FLOP), part.inputs[CLOCK]
    part.fanins[is_state, 0] = clock
    part.fanins[[ram.pins[CLOCK][0] for ram in part.rams], 0] = clock
    inside, newest = np.zeros(len(is_state), np.bool_), np.unique(part.fanins[ends])
    while len(newest := newest[~inside[newest]]):
        inside[newest] = True
        newest = np.unique(part.fanins[newest[~is_state[newest]]])
    inside[[0, 1, clock]] = False
    kept = inside | inside[part.fanins].any(axis=1)
    keep_only(part, kept | part.having(Role.CONSTANT, Role.SOURCE, Role.SINK))
    return part


def confirmed_paths(
    netlist: Netlist, timing: Timing, read_delay: float, folder: Path
) -> list[TimedPath]:
    """`paths_of`, with OpenSTA's figures for the longest. Lists their cells in `folder`."""
    paths, worst = paths_of(netlist, timing), list(worst_ends(netlist, timing).values())
    part = cones_of(netlist, timing.ends[worst[:CONFIRMED]])
    with tempfile.TemporaryDirectory() as name:
        write_netlist(part, 1000, read_delay, Path(name))
        found = {path.end: path for path in opensta_paths(part, Path(name))}
        shutil.copyfile(Path(name, "paths.txt"), folder / "paths.txt")
    paths[:CONFIRMED] = [found.get(path.end, path) for path in paths[:CONFIRMED]]
    return sorted(paths, key=lambda path: -path.delay)


def opensta_paths(netlist: Netlist, folder: Path) -> list[TimedPath]:
    """Of what `write_netlist` left in `folder`, longest first. Adds the worst, cell by cell."""
    shutil.copy(SCRIPT, folder)
    log = run(["sta", "-no_init", "-no_splash", "-exit", SCRIPT.name], folder)
    # OpenSTA exits with 0 after an error, and times what it could read.
    complaints = re.findall(
        r"^(?:Error|Warning.*(?:netlist\.v|macros\.lib|\.sdc|loop)).*", log, re.MULTILINE
    )
    if complaints or not END.search(log):
        raise SynthesisError("OpenSTA failed:\n" + "\n".join(complaints[:10] or [log[-1000:]]))

    names = node_names(netlist)

    def register(pin: str) -> str:
        instance, slash, _ = pin.partition("/")
        return names[int(instance.rpartition("_")[2])] if slash else pin.partition("[")[0]

    paths: dict[str, TimedPath] = {}
    for seconds, start, end in END.findall(log):
        paths.setdefault(
            register(end), TimedPath(float(seconds) * 1e9, register(start), register(end))
        )
    return list(paths.values())
