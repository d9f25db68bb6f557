"""Makes clock gates of the multiplexers that lead back to a flip-flop, where Yosys saw none.

It misses those that a write's mask of a computed place becomes.
"""

from collections import defaultdict
from itertools import product

from synth.aig import TRUE, Aig

LEAST_GATED_BITS = 3  # fewer keep their multiplexers

Ports = dict[str, list[int]]


def loaded(graph: Aig, data: int, state: int) -> tuple[int, int]:
    """When a flip-flop takes something other than its state, and what."""
    halves = graph.fanins[data >> 1]
    if all(half & 1 and half >> 1 > graph.inputs for half in halves):
        ways = [[pair, pair[::-1]] for pair in (graph.fanins[half >> 1] for half in halves)]
        flip = ~data & 1
        for (select, a), (other, b) in product(*ways):
            if select == other ^ 1 and state in (a ^ flip, b ^ flip):
                when, new = (other, b) if a ^ flip == state else (select, a)
                also, value = loaded(graph, new ^ flip, state)
                return graph.both(when, also), value
    return TRUE, data


def gate_enables(graph: Aig, inputs: Ports, outputs: Ports) -> None:
    """`inputs` has nodes, and `outputs` literals. A cell's pins are called CELL@PIN."""
    gates = {2 * nodes[0]: port[:-5] for port, nodes in inputs.items() if port.endswith("@GCLK")}
    groups: dict[tuple[int, int], list[tuple[str, int]]] = defaultdict(list)
    for cell in [port[:-2] for port in outputs if port.endswith("@C")]:
        enable, value = loaded(graph, outputs[f"{cell}@D"][0], 2 * inputs[f"{cell}@Q"][0])
        if enable != TRUE:
            groups[outputs[f"{cell}@C"][0], enable].append((cell, value))
    for place, ((clock, enable), cells) in enumerate(groups.items()):
        if len(cells) < LEAST_GATED_BITS:
            continue
        name, node, before = f"enable${place}", graph.new_input(), gates.get(clock)
        inputs[f"{name}@GCLK"] = [node]
        outputs[f"{name}@CLK"] = outputs[f"{before}@CLK"] if before else [clock]
        outputs[f"{name}@ENABLE"] = [
            graph.both(enable, outputs[f"{before}@ENABLE"][0] if before else TRUE)
        ]
        for cell, value in cells:
            outputs[f"{cell}@C"], outputs[f"{cell}@D"] = [2 * node], [value]
