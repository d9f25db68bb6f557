"""Cuts a design into its distinct modules, each in a form that only its logic decides."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import yosys

MODULE = re.compile(
    r'^attribute \\src "(.*):[\d.]+"\n(?:attribute .*\n)*module (\S+)\n((?: .*\n)*)end\n', re.M
)
ATTRIBUTE = re.compile(r"^ *attribute .*\n", re.M)
PORT = re.compile(r"^  wire (?:width (\d+) )?.*\b(input|output) \d+ .*\\(\S+)\n", re.M)
MEMORY = re.compile(r"^  memory .*\bsize (\d+) ", re.M)
INSTANCE = re.compile(r"^  cell (\\\S+) \\(\S+)$", re.M)


@dataclass(eq=False)
class Source:
    """A module with its parameters' values. Equal instances share one."""

    name: str
    folder: str  # the first of its file's path within the RTL, or empty
    rtlil: str  # as `top`; its instances are `child_N`, of empty modules with the same names
    inputs: dict[str, int]  # the ports' widths
    outputs: dict[str, int]
    children: list[tuple[str, "Source"]]

    @property
    def words(self) -> int:
        """Of a RAM."""
        return sum(map(int, MEMORY.findall(self.rtlil)))


def stub(name: str, inputs: Mapping[str, int], outputs: Mapping[str, int]) -> str:
    ports = [(port, width, "input") for port, width in inputs.items()]
    ports += [(port, width, "output") for port, width in outputs.items()]
    wires = [
        f"  wire width {width} {direction} {place} \\{port}\n"
        for place, (port, width, direction) in enumerate(ports, 1)
    ]
    return f"attribute \\blackbox 1\nmodule \\{name}\n{''.join(wires)}end\n"


def elaborate(
    top: str,
    parameters: Mapping[str, int],
    rtl: Path | None,
    sources: Sequence[Path] = (),
    includes: Sequence[Path] = (),
    defines: Sequence[str] = (),
) -> Source:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Without `proc`, whose cells are numbered across the design, equal modules have equal text.
        options = ["--keep-hierarchy", "--no-proc"]
        read = yosys.read_slang(
            top,
            folder,
            rtl=rtl,
            sources=sources,
            includes=includes,
            parameters=parameters,
            defines=defines,
            options=options,
        )
        yosys.run([read, "write_rtlil -readable design.il"], folder)
        found = MODULE.findall((folder / "design.il").read_text(errors="replace"))
    modules = {module: (file, body) for file, module, body in found}
    folders = (
        {path.name: path.relative_to(rtl).parts[0] for path in rtl.glob("*/**/*.sv")} if rtl else {}
    )
    distinct: dict[tuple[str, str, tuple[tuple[str, Source], ...]], Source] = {}

    def fold(module: str) -> Source:
        file, body = modules[module]
        children: list[tuple[str, Source]] = []

        def numbered(instance: re.Match[str]) -> str:
            children.append((instance[2], fold(instance[1])))
            return f"  cell \\child_{len(children) - 1} \\child_{len(children) - 1}"

        body = INSTANCE.sub(numbered, ATTRIBUTE.sub("", body))
        key = module[1:].partition("$")[0], body, tuple(children)
        if key not in distinct:
            ports = sorted(PORT.findall(body), key=lambda port: port[2])
            inputs, outputs = (
                {port: int(width or 1) for width, way, port in ports if way == direction}
                for direction in ("input", "output")
            )
            stubs = [stub(f"child_{n}", c.inputs, c.outputs) for n, (_, c) in enumerate(children)]
            rtlil = f"{''.join(stubs)}module \\top\n{body}end\n"
            place = folders.get(file.rpartition("/")[2], "")
            distinct[key] = Source(key[0], place, rtlil, inputs, outputs, children)
        return distinct[key]

    return fold(f"\\{top}")


def distinct_sources(top: Source) -> list[Source]:
    found = {top: None}
    for child in dict.fromkeys(child for _, child in top.children):
        found |= dict.fromkeys(distinct_sources(child))
    return list(found)
