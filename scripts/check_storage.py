"""Elaborates weft_top under Yosys, and checks its storage and the ports of its RAMs."""

import argparse
import itertools
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yosys

STORAGE_LIMIT_BYTES = 160 * 1024
RAM_WIDTH_LIMIT = 512
RAM_MODULES = ["weft_ram", "weft_single_port_ram"]  # any other array is made of flip-flops

Build = dict[str, str]
Cell = dict[str, Any]


def list_builds(settings: list[str]) -> list[Build]:
    """Returns each combination of the settings' values."""
    choices = dict(setting.split("=") for setting in settings)
    combinations = itertools.product(*(values.split(",") for values in choices.values()))
    return [dict(zip(choices, values, strict=True)) for values in combinations]


def storage_cells(top: str, build: Build, sources: list[Path]) -> Iterator[tuple[str, Cell]]:
    """Yields each register, latch and array, behind MODULE$PATH of the instance that holds it."""
    rams = " ".join(f"{module}$*" for module in RAM_MODULES)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rtl = None if sources else yosys.RTL
        options = ["--keep-hierarchy", "--no-proc"]
        passes = [
            yosys.read_slang(
                top, folder, rtl=rtl, sources=sources, parameters=build, options=options
            ),
            "proc -norom -noopt",  # a case statement is logic, not storage
            "opt_clean",
            f"opt_dff {rams}",
            f"opt_clean {rams}",
            f"memory_dff {rams}",  # a register that holds read data becomes part of its port
            f"memory_share -nowiden -nosat {rams}",  # the byte lanes of one write are one port
            f"opt_clean {rams}",
            "memory_collect",
            "json -o storage.json t:$*dff* t:$*latch* t:$mem_v2",
        ]
        yosys.run(passes, folder)
        modules = json.loads((folder / "storage.json").read_text())["modules"]
    for instance, module in modules.items():
        yield from ((instance, cell) for cell in module["cells"].values())


def parameter(cell: Cell, name: str) -> int:
    return int(cell["parameters"][name] or "0", 2)


def is_ram(instance: str, cell: Cell) -> bool:
    return bool(instance.partition("$")[0] in RAM_MODULES and cell["type"] == "$mem_v2")


def stored_bits(instance: str, cell: Cell) -> Counter[str]:
    width = parameter(cell, "WIDTH")
    if cell["type"] != "$mem_v2":
        return Counter({"latches" if "latch" in cell["type"] else "flip-flops": width})
    words = Counter({"RAMs" if is_ram(instance, cell) else "flip-flops": parameter(cell, "SIZE")})
    words["flip-flops"] += parameter(cell, "RD_CLK_ENABLE").bit_count()
    return Counter({kind: width * count for kind, count in words.items()})


def ram_faults(ram: Cell) -> list[str]:
    faults = []
    for side, verb in [("RD", "read"), ("WR", "write")]:
        ports = parameter(ram, f"{side}_PORTS")
        if ports != 1:
            faults.append(f"has {ports} {verb} ports, not one")
        if parameter(ram, f"{side}_CLK_ENABLE").bit_count() != ports:
            faults.append(f"has an asynchronous {verb} port")
    if (width := parameter(ram, "WIDTH")) > RAM_WIDTH_LIMIT:
        faults.append(f"is {width} bits wide; the limit is {RAM_WIDTH_LIMIT}")
    return faults


def check(top: str, build: Build, sources: list[Path]) -> list[str]:
    """Prints the build's storage, and returns its faults."""
    title = " ".join([top, *map("=".join, build.items())])
    bits: Counter[str] = Counter()
    faults = []
    for instance, cell in storage_cells(top, build, sources):
        bits += stored_bits(instance, cell)
        if is_ram(instance, cell):
            faults += [f"RAM {instance.partition('$')[2]} {fault}" for fault in ram_faults(cell)]
    parts = ", ".join(f"{count} in {kind}" for kind, count in sorted(bits.items()))
    print(f"{title}: {bits.total() / 8192:.1f} KiB of {STORAGE_LIMIT_BYTES // 1024}; bits: {parts}")
    if (excess := bits.total() - 8 * STORAGE_LIMIT_BYTES) > 0:
        faults.append(f"storage is over the limit by {excess} bits")
    return [f"{title}: {fault}" for fault in faults]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path, metavar="SOURCE", help="in place of rtl/")
    parser.add_argument("--top", default="weft_top", metavar="MODULE")
    parser.add_argument("--set", action="append", default=[], metavar="PARAMETER=VALUE,...")
    arguments = parser.parse_args()
    faults = []
    for build in list_builds(arguments.set):
        try:
            faults += check(arguments.top, build, arguments.sources)
        except yosys.YosysError as error:
            faults.append(f"{arguments.top} does not elaborate. {error}")
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
