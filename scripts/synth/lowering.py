"""Has Yosys reduce a module to an and-inverter graph between its ports and its other cells."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import yosys
from synth.aig import read_aiger
from synth.arithmetic import BUILDERS, Carries
from synth.cache import Cache
from synth.elaborate import Source, stub
from synth.enables import LEAST_GATED_BITS, gate_enables
from synth.tools import DesignFault, SynthesisError

TECHMAPS = Path(__file__).parent / "techmaps"
REQUIREMENTS = yosys.ROOT / "scripts/requirements/yosys.txt"

STORAGE = "t:$_DFF_P_ t:$*dff* t:$*latch*"
OPTIMISE = "opt -nodffe -nosdff -fine -mux_undef -undriven"
PASSES = [
    "read_rtlil module.il",
    "techmap -map writes.v t:written_data",
    "proc -norom -noopt",
    OPTIMISE,
    "wreduce",
    "peepopt",
    "opt_clean",
    "memory_collect",
    "memory_map",
    "techmap -map selects.v",
    "opt_expr -fine -mux_undef",
    "opt_merge",
    # A register's enable is the condition under which multiplexers do not lead it back to itself.
    "simplemap t:$bwmux",
    "opt_expr",
    "opt_clean",
    "opt_dff -nosdff",
    "opt_merge",
    "opt_clean",
    "select -assert-none r:CLK_POLARITY=1'0 r:CLK_POLARITY=0",
    "simplemap t:$dff t:$dffe",  # `clockgate` counts cells, not bits
    f"clockgate -pos gate ENABLE:CLK:GCLK -min_net_size {LEAST_GATED_BITS}",
    "dffunmap",
    "alumacc",
]
ARITHMETIC = " ".join(f"t:{kind}" for kind in BUILDERS)
DIVIDERS = "techmap -map carries.v -map +/techmap.v t:$div* t:$mod* t:$pow"
LAST_PASSES = [
    "setundef -zero -undriven",
    f"rename -wire {STORAGE}",
    f"rename -enumerate -pattern unnamed$% {STORAGE} t:gate",
    f"rename -hide {ARITHMETIC}",
    f"rename -enumerate -pattern arithmetic$% {ARITHMETIC}",
    f"tee -q -o arithmetic.il dump {ARITHMETIC}",
    f"expose -evert -sep @ {STORAGE} {ARITHMETIC} t:gate t:child_*",
    "cd top",
    "tee -q -o ports.txt portlist",
    "write_aiger2 -strash logic.aig",
]

NEGATION = re.compile(
    r"  cell \$neg .*\n(?:    parameter .*\n)+    connect .A (.*)\n    connect .Y (.*)\n"
)
SHIFT = re.compile(r"  cell \$shift(x?) (.*\n(?:    (?!connect .B ).*\n)+)    connect .B (.*)\n")
CELL = re.compile(r"^ *cell (\S+) .*\\(\S+)\n((?: *parameter .*\n)*)", re.MULTILINE)
PARAMETER = re.compile(r"\\(\w+) (?:\d+'([01x]*)|(-?\d+))$", re.MULTILINE)
PORT = re.compile(r"^(input|output) \[(-?\d+):(-?\d+)\] (\S+)$", re.MULTILINE)


@dataclass
class Graph:
    """A cell's pins are ports named `CELL@PIN`. Bits are in the order of the AIGER file's."""

    inputs: dict[str, int]  # the ports' widths
    outputs: dict[str, int]
    aiger: bytes


def with_left_shifts(rtlil: str) -> str:
    """A write to `x[i +: n]` comes as two-way shifts by -i, of a mask and of the data."""
    amounts = {negated: amount for amount, negated in NEGATION.findall(rtlil)}

    def rewrite(shift: re.Match[str]) -> str:
        if shift[3] not in amounts:
            return shift[0]
        kind = "\\written_data" if shift[1] else "$shl"
        rest = shift[2].replace("B_SIGNED 1", "B_SIGNED 0")
        rest = re.sub(r"B_WIDTH \d+", f"B_WIDTH {widths[shift[3]]}", rest)
        return f"  cell {kind} {rest}    connect \\B {amounts[shift[3]]}\n"

    widths = {
        negation[2]: re.findall(r"A_WIDTH (\d+)", negation[0])[0]
        for negation in NEGATION.finditer(rtlil)
    }
    return SHIFT.sub(rewrite, rtlil)


def split(widths: dict[str, int], nets: list[int]) -> Iterator[tuple[str, list[int]]]:
    first = 0
    for port, width in widths.items():
        yield port, nets[first : first + width]
        first += width


def completed(graph: Graph, rtlil: str, carries: Carries) -> Graph:
    """Builds the cells that `rtlil` lists, whose pins are ports so far, and more clock gates."""
    aig, literals = read_aiger(graph.aiger)
    inputs = dict(split(graph.inputs, list(range(1, aig.inputs + 1))))
    outputs = dict(split(graph.outputs, literals))
    pins: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for port in [port for port in outputs if port.startswith("arithmetic$")]:
        cell, _, pin = port.partition("@")
        pins[cell][pin] = outputs.pop(port)
    joins: dict[int, int] = {}
    for kind, cell, lines in CELL.findall(rtlil):
        given = {
            name: int(number) if number else int("0" + bits.replace("x", "0"), 2)
            for name, bits, number in PARAMETER.findall(lines)
        }
        for pin, word in BUILDERS[kind](aig, given, pins[cell], carries).items():
            joins.update(zip(inputs.pop(f"{cell}@{pin}", []), word, strict=False))
    gate_enables(aig, inputs, outputs)
    nodes, roots = ([bit for word in way.values() for bit in word] for way in (inputs, outputs))
    aig, literals = aig.cone(roots, nodes, joins)
    widths = ({port: len(word) for port, word in way.items()} for way in (inputs, outputs))
    return Graph(next(widths), next(widths), aig.aiger(literals))


def lower(source: Source, cache: Cache, carries: Carries | None) -> Graph:
    """Without `carries`, Yosys builds the adders and multipliers."""
    passes = [
        *PASSES,
        *([DIVIDERS] if carries else ["maccmap", f"{DIVIDERS} t:$alu"]),
        *LAST_PASSES,
    ]
    gate = stub("gate", {"CLK": 1, "ENABLE": 1}, {"GCLK": 1})
    files = {path.name: path.read_bytes() for path in [*sorted(TECHMAPS.glob("*.v")), REQUIREMENTS]}
    files["module.il"] = (gate + with_left_shifts(source.rtlil)).encode()
    files["passes.txt"] = "\n".join(passes).encode()

    def produce(folder: Path) -> None:
        try:
            yosys.run(passes, folder)
        except yosys.YosysError as error:
            raise SynthesisError(f"{source.name}: {error}") from error

    results = ["ports.txt", "logic.aig", "arithmetic.il"]
    ports, aiger, arithmetic = cache.get(source.name, files, produce, results)
    inputs, outputs = (
        {
            name: 0 if high == "-1" else abs(int(high) - int(low)) + 1
            for way, high, low, name in PORT.findall(ports.decode())
            if way == direction
        }
        for direction in ("input", "output")
    )
    graph = Graph(inputs, outputs, aiger)
    try:
        return completed(graph, arithmetic.decode(), carries) if carries else graph
    except ValueError as error:
        raise DesignFault(f"{source.name} {error}") from error
