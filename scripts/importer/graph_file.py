"""Writes a graph as the text of network.yaml."""

from collections import Counter
from collections.abc import Callable

import yaml

from importer.graph import Graph, Node
from importer.network import Keys

VERSION = 1
LONGEST_NAME = 200
Store = Callable[[Keys, str], Keys]  # puts a file's reference in the place of each tensor


def printable(text: str) -> str:
    """A model's names must not end a comment or steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def entry_lines(keys: Keys, comment: str = "") -> list[str]:
    text = yaml.safe_dump([keys], default_flow_style=None, sort_keys=False, width=200)
    lines = [f"# {printable(comment)}"] if comment else []
    return [f"  {line}" for line in (*lines, *text.splitlines())]


def unique(wishes: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for wish in wishes:
        name = printable(wish)[:LONGEST_NAME] or "unnamed"
        while name in names:
            name += "'"
        names[name] = None
    return list(names)


def node_names(graph: Graph) -> dict[Node, str]:
    """A layer has its name of workload.yaml, and any other node its op and a number."""
    nodes, counts, wishes = graph.inputs + graph.nodes, Counter[str](), []
    for node in nodes:
        wishes.append(node.name or f"{node.op}{counts[node.op]}")
        counts[node.op] += not node.name
    return dict(zip(nodes, unique(wishes), strict=True))


def lines(graph: Graph, store: Store) -> list[str]:
    text = [f"network: {VERSION}"]
    if graph.unsupported:
        causes = {"unsupported": list(map(printable, graph.unsupported))}
        return text + yaml.safe_dump(causes, width=200).splitlines()
    names = node_names(graph)
    text.append("inputs:")
    for index, node in enumerate(graph.inputs):
        text += entry_lines({"name": names[node], **store(node.keys, f"input{index}")})
    text.append("nodes:")
    for index, node in enumerate(graph.nodes):
        keys: Keys = {"name": names[node], "op": node.op}
        for key, operand in node.operands.items():
            keys[key] = [names[x] for x in operand] if isinstance(operand, list) else names[operand]
        text += entry_lines(keys | store(node.keys, f"node{index}"), node.origin)
    text.append("outputs:")
    output_names = unique([str(keys["name"]) for _, keys in graph.outputs])
    for index, (node, keys) in enumerate(graph.outputs):
        own = store(keys, f"output{index}") | {"name": output_names[index]}
        text += entry_lines({"from": names[node], **own})
    return text
