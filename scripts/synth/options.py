"""The options that `make synth` and `make power` share, and how they end."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import yosys
from dataflows import DATAFLOWS
from synth.builds import TOP, Build, engine_defines, engine_sources, outside_build
from synth.closure import RAM_READ_SHARE, close_timing
from synth.delays import Timing
from synth.elaborate import Source, elaborate
from synth.library import DEFAULT_LIBERTY, Library
from synth.macros import read_macros
from synth.mapping import YARDSTICK, Mapper
from synth.netlist import Netlist
from synth.timing import TimedPath, confirmed_paths, opensta_paths, write_netlist
from synth.tools import BadInput, SynthesisError

LIMIT_IN_MACS = 2


def shared_options(program: str, description: str | None, array: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=program, description=description)
    add = parser.add_argument
    add("--weft", type=Path, default=yosys.ROOT / "build/weft")
    add("--liberty", type=Path, default=DEFAULT_LIBERTY)
    add(
        "--macros",
        type=Path,
        help="the folder of the RAMs' Liberty files; by default the library's",
    )
    add("--array", default=array)
    add("--dataflow", nargs="+", help="by default, all")
    add("--engine", type=Path, action="append", default=[], help="an outside engine's folder")
    add("--set", action="append", default=[], metavar="OPTION=VALUE", help="such as bus-width=64")
    add("--rtl", type=Path, default=yosys.RTL)
    add("--out", type=Path, default=yosys.ROOT / "build/synth")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return parser


class Flow:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.rtl: Path = arguments.rtl
        self.out: Path = arguments.out
        if arguments.jobs < 1:
            raise BadInput("--jobs must be at least 1")
        if not (self.rtl / f"{TOP}.sv").is_file():
            raise BadInput(f"{self.rtl}: not a copy of rtl/")
        if arguments.macros and not arguments.macros.is_dir():
            raise BadInput(f"{arguments.macros}: not a folder")
        os.environ.setdefault("WEFT_QUICK_BUILD", "1")  # the runs are short
        self.builds = [
            Build(arguments.weft, dataflow, arguments.array, tuple(arguments.set))
            for dataflow in arguments.dataflow or ([] if arguments.engine else DATAFLOWS)
        ]
        self.builds += [
            outside_build(arguments.weft, folder, arguments.array, tuple(arguments.set))
            for folder in arguments.engine
        ]
        for build in self.builds:
            build.describe()  # so that a bad option is refused at once
        self.library = Library(arguments.liberty)
        self.macros = read_macros(self.library, arguments.macros)
        shared = os.environ.get("WEFT_CACHE")
        cache = Path(shared, "synth") if shared else self.out / "cache"
        self.mapper = Mapper(self.library, cache, arguments.jobs)
        found = (
            f"{len(self.macros)} RAM macros" if self.macros else "no RAM macros: RAMs are left out"
        )
        print(f"{self.library.name}, with {found}.", flush=True)

    @cached_property
    def mac(self) -> Netlist:
        source = elaborate("mac", {}, None, [Path(__file__).with_name("mac.sv")])
        return self.mapper.link(source, {source: YARDSTICK})

    @cached_property
    def mac_delay(self) -> float:
        """By the flow's own timer, as are the paths that are compared with it."""
        return float(self.mapper.timer.time(self.mac, 0).end_delays.max())

    @cached_property
    def opensta_mac_delay(self) -> float:
        write_netlist(self.mac, 1000, 0, self.out / "mac")
        return opensta_paths(self.mac, self.out / "mac")[0].delay

    @property
    def read_delay(self) -> float:
        """Of a RAM, beside OpenSTA's figures."""
        return RAM_READ_SHARE * LIMIT_IN_MACS * self.opensta_mac_delay

    def paths(self, netlist: Netlist, timing: Timing, folder: Path) -> list[TimedPath]:
        folder.mkdir(parents=True, exist_ok=True)
        return confirmed_paths(netlist, timing, self.read_delay, folder)

    def source(self, build: Build, overrides: dict[str, int] | None = None) -> Source:
        parameters, report = build.describe()
        parameters |= overrides or {}
        if not build.engine:
            return elaborate(TOP, parameters, self.rtl)
        sources, defines = engine_sources(build.engine), engine_defines(report["engine"])
        return elaborate(TOP, parameters, self.rtl, sources, [build.engine], defines)

    def timed_netlist(self, source: Source) -> tuple[Netlist, Timing]:
        return close_timing(self.mapper, source, LIMIT_IN_MACS * self.mac_delay)

    def netlist(self, build: Build) -> Netlist:
        return self.timed_netlist(self.source(build))[0]


def exit_with(program: str, main: Callable[[], int]) -> None:
    try:
        sys.exit(main())
    except (SynthesisError, yosys.YosysError, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        sys.exit(getattr(error, "status", SynthesisError.status))
