"""Maps each distinct module to a library's cells, once, and links the instances."""

import re
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from pathlib import Path

import numpy as np

import yosys
from synth.aig import output_literals
from synth.arithmetic import Carries
from synth.cache import Cache
from synth.delays import Timer
from synth.elaborate import Source, distinct_sources
from synth.fanout import repair_fanout
from synth.gates import SELECTOR, SELECTOR_PINS, Gates
from synth.library import MOST_PINS, ONE, WIRE, ZERO, Library, number, pin_of
from synth.lowering import REQUIREMENTS, Graph, lower, split
from synth.netlist import CLOCK, CLOCK_GATE, Module, Netlist, flatten, is_ram, remove_unused
from synth.simplify import simplify
from synth.tools import BadInput, DesignFault, SynthesisError, run

ABC_KINDS = {"_const0_": ZERO, "_const1_": ONE}
LEAST_NESTED, MOST_NESTED = 4, 16  # clock gates behind one more

Pins = dict[str, list[int]]


@dataclass(frozen=True)
class Effort:
    """One way to map a module. Of its scripts' results, that with the least `goal` is kept."""

    carries: Carries | None  # with none, Yosys builds the arithmetic, and ABC buffers and sizes
    scripts: tuple[str, ...]
    goal: str = "area"
    shortens_xors: bool = False


FOR_AREA = ("&get -n; &nf -R 10000; &put", "dch; amap -m -F 20 -C 2000")
FOR_DELAY, QUICK = "&get -n; &b; &sopb -C 4; &st", "&nf; &put"
EFFORTS = [  # from the smallest to the fastest
    Effort(Carries.RIPPLE, FOR_AREA, shortens_xors=True),
    Effort(Carries.BRENT_KUNG, FOR_AREA, shortens_xors=True),
    Effort(Carries.SKLANSKY, (f"dc2 -b -l; &get -n; {QUICK}",)),
    Effort(
        Carries.SKLANSKY, (f"{FOR_DELAY}; {QUICK}", f"dc2 -b -l; &get -n; &dch; {QUICK}"), "delay"
    ),
]
# The limit of paths follows from this, so it does not change when the other efforts improve.
YARDSTICK = Effort(None, (f"{FOR_DELAY}; {QUICK}; topo; buffer -p -N 8; upsize; dnsize",))


class Builder:
    """The nodes of one module."""

    def __init__(self, gates: Gates) -> None:
        self.library, self.gates = gates.library, gates
        self.kinds = [ZERO, ONE]
        self.fanins: list[list[int]] = [[0] * MOST_PINS] * 2

    def add(self, kind: int, *inputs: int) -> int:
        self.kinds.append(kind)
        self.fanins.append([*inputs, *[0] * (MOST_PINS - len(inputs))])
        return len(self.kinds) - 1

    def become(self, node: int, kind: int, *inputs: int) -> None:
        self.kinds[node] = kind
        self.fanins[node] = [*inputs, *[0] * (MOST_PINS - len(inputs))]

    def clock_gate(self, clock: int, enable: int) -> int:
        if self.library.gate_parts:
            inverter, latch = self.library.gate_parts
            enable = self.add(latch, self.add(inverter, clock), enable)
        return self.add(self.library.gate, clock, enable)

    def any_of(self, nets: list[int]) -> int:
        for width in range(min(len(nets), 4), 1, -1):
            if cell := self.gates.smallest(np.indices([2] * width).sum(axis=0) > 0):
                return self.any_of([*nets[width:], self.add(cell[0], *nets[:width])])
        if nets[1:]:
            raise BadInput(f"{self.library.path}: the library has no OR gate")
        return nets[0]

    def add_clock_gates(self, gates: list[Pins]) -> None:
        """Of one register. A stopped gate still loads its clock, so several share one more."""
        for first in range(0, len(gates), MOST_NESTED):
            group = gates[first : first + MOST_NESTED]
            (clock,) = group[0]["CLK"]
            if len(group) >= LEAST_NESTED:
                clock = self.clock_gate(clock, self.any_of([pins["ENABLE"][0] for pins in group]))
            for pins in group:
                self.become(pins["GCLK"][0], WIRE, self.clock_gate(clock, *pins["ENABLE"]))

    def selector(self, low: int, high: int, select: int) -> int:
        """Linking merges the inverters of one `select`."""
        assert self.gates.and_or_invert
        kind, order = self.gates.and_or_invert
        inputs = [high, select, low, self.add(self.gates.inverter, select)]
        return self.add(kind, *[inputs[place] for place in order])

    def shorten_xors(self) -> None:
        """An adder's XOR can use its carry's NAND, which ABC does not see."""
        pairs = defaultdict(list)
        for node, (kind, fanins) in enumerate(zip(self.kinds, self.fanins, strict=True)):
            if len(self.library.kinds[kind].pins) == 2:
                pairs[frozenset(fanins[:2])].append(node)
        for nodes in pairs.values():
            for node, other in permutations(nodes, 2):
                if cell := self.gates.shortcuts.get((self.kinds[node], self.kinds[other])):
                    inputs = [*self.fanins[other][:2], other]
                    self.become(node, cell[0], *[inputs[place] for place in cell[1]])

    def add_blif(self, blif: str, inputs: range) -> list[int]:
        """Returns the outputs. ABC writes cells in an order in which each follows its drivers."""
        nets: dict[str, int] = {}
        outputs: list[str] = []
        for line in blif.replace("\\\n", "").splitlines():
            keyword, *words = line.replace("=", " ").split() or [""]
            if keyword == ".inputs":
                nets.update(zip(words, inputs, strict=True))
            elif keyword == ".outputs":
                outputs = words
            elif keyword == ".barbuf":
                nets[words[1]] = nets[words[0]]
            elif keyword == ".gate" and words[0] in ABC_KINDS:
                nets[words[-1]] = ABC_KINDS[words[0]]
            elif keyword == ".gate":
                pins = dict(zip(words[1::2], words[2::2], strict=True))
                if words[0] == SELECTOR:
                    nets[words[-1]] = self.selector(*[nets[pins[pin]] for pin in SELECTOR_PINS])
                else:
                    kind = self.library.logic[words[0]]
                    names = self.library.kinds[kind].pins
                    nets[words[-1]] = self.add(kind, *[nets[pins[pin]] for pin in names])
        return [nets[name] for name in outputs]


class Mapper:
    def __init__(self, library: Library, cache: Path, jobs: int = 1) -> None:
        self.library, self.cache, self.jobs = library, Cache(cache), jobs
        self.gates = Gates(library)
        self.genlib = "".join(f"{line}\n" for line in self.gates.genlib_lines())
        self.modules: dict[tuple[str, str, Effort], Module] = {}

    @cached_property
    def timer(self) -> Timer:
        return Timer(self.library)

    def run_abc(self, name: str, aiger: bytes, effort: Effort) -> str:
        driver = self.library.kinds[self.library.buffers[0]]
        load = number(pin_of(driver.cell, driver.pins[0]), "capacitance")
        femtofarads = 2 * load * self.library.units.picofarads * 1000
        cells = "read_lib -w cells.lib; read_constr ports.txt"
        lines = ["read_library cells.genlib" if effort.carries else cells]
        for place, script in enumerate(effort.scripts):
            lines.append(f"read logic.aig; {script}; print_stats; write_blif {place}.blif")
        files = {
            "logic.aig": aiger,
            "cells.genlib": self.genlib.encode(),
            "ports.txt": f"set_driving_cell {driver.name}\nset_load {femtofarads}\n".encode(),
            "script.abc": "\n".join([*lines, f"# least {effort.goal}"]).encode(),
            "versions.txt": REQUIREMENTS.read_bytes() + self.library.digest.encode(),
        }

        def produce(folder: Path) -> None:
            (folder / "cells.lib").symlink_to(self.library.path)
            log = run([str(yosys.abc()), "-s", "-f", "script.abc"], folder)
            costs = [float(cost) for cost in re.findall(rf"{effort.goal} = *([\d.]+)", log)]
            if len(costs) != len(effort.scripts):
                raise SynthesisError(f"{name}: ABC failed:\n{log[-1000:]}")
            (folder / f"{costs.index(min(costs))}.blif").rename(folder / "logic.blif")

        return self.cache.get(name, files, produce, ["logic.blif"])[0].decode()

    def add_logic(
        self, name: str, graph: Graph, effort: Effort, nodes: Builder
    ) -> dict[str, list[int]]:
        """Returns the nets of all the graph's ports."""
        (last, input_count, _, _, ands), literals, rest = output_literals(graph.aiger)
        inputs = range(2, 2 + input_count)
        # ABC would spend a buffer on each output that repeats an input or another output.
        nets = {0: 0, 1: 1} | {2 * (node - 1): nodes.add(WIRE) for node in inputs}
        wanted = [literal for literal in dict.fromkeys(literals) if literal not in nets]
        if wanted:
            start = b"aig %d %d 0 %d %d\n" % (last, len(inputs), len(wanted), ands)
            body = re.sub(rb"(?:[io]\d+ [ -~]+\n)+\Z", b"", rest)  # the names of some ports
            aiger = start + b"".join(b"%d\n" % literal for literal in wanted) + body
            blif = self.run_abc(name, aiger, effort)
            nets.update(zip(wanted, nodes.add_blif(blif, inputs), strict=True))
            if effort.shortens_xors:
                nodes.shorten_xors()
        outputs = [nets[literal] for literal in literals]
        return dict([*split(graph.inputs, list(inputs)), *split(graph.outputs, outputs)])

    def map_module(self, source: Source, effort: Effort) -> Module:
        nodes, graph = Builder(self.gates), lower(source, self.cache, effort.carries)
        cells: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for port, nets in self.add_logic(source.name, graph, effort, nodes).items():
            cell, _, pin = port.rpartition("@")
            cells[cell][pin] = nets
        ports = cells.pop("")
        instances = [cells.pop(f"child_{index}", {}) for index in range(len(source.children))]
        registers: dict[str, list[int]] = defaultdict(list)
        gates = {pins["GCLK"][0]: pins for pins in cells.values() if "GCLK" in pins}
        families: dict[tuple[str, int], list[Pins]] = defaultdict(list)
        for cell in sorted(cells, key=lambda cell: list(map(int, re.findall(r"\d+", cell)))):
            pins, name = cells[cell], re.sub(r"(\[[\d:]+\])*\$.*", "", cell) or "unnamed"
            if pins.keys() == {"C", "D", "Q"}:
                (state,) = pins["Q"]
                nodes.become(state, self.library.flip_flop, *pins["C"], *pins["D"])
                registers[name] += pins["Q"]
                if gate := gates.pop(pins["C"][0], None):
                    families[name, gate["CLK"][0]].append(gate)
            elif "GCLK" in pins:
                continue
            elif source.name == CLOCK_GATE:
                (output,) = source.outputs
                ports[output] = [nodes.clock_gate(*ports[CLOCK], *pins["D"])]
            else:
                fault = "has an asynchronous input" if "CLK" in pins else "is a latch"
                raise DesignFault(f"{source.name}: {name} {fault}")
        for family in families.values():
            nodes.add_clock_gates(family)

        def arrays(pins: dict[str, list[int]]) -> dict[str, np.typing.NDArray[np.int32]]:
            return {pin: np.array(nets, np.int32) for pin, nets in pins.items()}

        kinds, fanins = np.array(nodes.kinds, np.int16), np.array(nodes.fanins, np.int32)
        return Module(kinds, fanins, arrays(ports), list(map(arrays, instances)), arrays(registers))

    def link(self, top: Source, efforts: dict[Source, Effort]) -> Netlist:
        """A RAM has pins and no cells."""
        keys = {s: (s.name, s.rtlil, effort) for s, effort in efforts.items() if not is_ram(s)}
        new = {key: source for source, key in keys.items() if key not in self.modules}
        with ThreadPoolExecutor(self.jobs) as pool:
            mapped = pool.map(self.map_module, new.values(), [effort for *_, effort in new])
            self.modules.update(zip(new, mapped, strict=True))
        netlist = flatten(top, {s: self.modules[key] for s, key in keys.items()}, self.library)
        remove_unused(netlist)
        return netlist

    def netlist(self, top: Source, efforts: Counter[Source] | None = None) -> Netlist:
        """`efforts` has the modules' places in EFFORTS."""
        places = efforts or Counter()
        netlist = self.link(top, {one: EFFORTS[places[one]] for one in distinct_sources(top)})
        netlist.efforts = dict(places)
        simplify(netlist, self.gates)
        repair_fanout(netlist)
        return netlist
