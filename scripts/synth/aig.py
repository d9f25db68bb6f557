"""An and-inverter graph, in AIGER's literals: twice a node's number, plus 1 if inverted."""

FALSE, TRUE = 0, 1


class Aig:
    """Nodes 1 to `inputs` are the inputs. Equal nodes are one, and constants are folded."""

    def __init__(self, inputs: int) -> None:
        self.inputs = inputs
        self.fanins: list[tuple[int, int]] = [(FALSE, FALSE)] * (1 + inputs)
        self.known: dict[tuple[int, int], int] = {}

    def new_input(self) -> int:
        """A node that `cone` must be given as an input."""
        self.fanins.append((FALSE, FALSE))
        return len(self.fanins) - 1

    def both(self, a: int, b: int) -> int:
        pair = high, low = (a, b) if a > b else (b, a)
        if low == FALSE or high == low ^ 1:
            return FALSE
        if low in (TRUE, high):
            return high
        if pair not in self.known:
            self.known[pair] = 2 * len(self.fanins)
            self.fanins.append(pair)
        return self.known[pair]

    def either(self, a: int, b: int) -> int:
        return self.both(a ^ 1, b ^ 1) ^ 1

    def differ(self, a: int, b: int) -> int:
        return self.both(self.either(a, b), self.both(a, b) ^ 1)

    def cone(self, roots: list[int], inputs: list[int], joins: dict[int, int]) -> "Logic":
        """What the `roots` need, from these input nodes. `joins` gives the others' drivers."""
        new = Aig(len(inputs))
        moved = {0: FALSE} | {node: 2 * place for place, node in enumerate(inputs, 1)}
        waiting, entered = [root >> 1 for root in roots], set[int]()
        while waiting:
            node = waiting[-1]
            if node in moved:
                waiting.pop()
                continue
            a, b = self.fanins[node] if node > self.inputs else (joins[node], TRUE)
            if a >> 1 in moved and b >> 1 in moved:
                moved[node] = new.both(moved[a >> 1] ^ a & 1, moved[b >> 1] ^ b & 1)
            elif node in entered:
                raise ValueError("has a loop of logic")
            else:
                entered.add(node)
                waiting += [a >> 1, b >> 1]
        return new, [moved[root >> 1] ^ root & 1 for root in roots]

    def aiger(self, outputs: list[int]) -> bytes:
        last, ands = len(self.fanins) - 1, self.fanins[1 + self.inputs :]
        header = f"aig {last} {self.inputs} 0 {len(outputs)} {len(ands)}"
        data = bytearray("".join(f"{line}\n" for line in [header, *outputs]).encode())
        for node, (high, low) in enumerate(ands, 1 + self.inputs):
            for delta in (2 * node - high, high - low):
                while delta > 127:
                    data.append(delta & 127 | 128)
                    delta >>= 7
                data.append(delta)
        return bytes(data)


Logic = tuple[Aig, list[int]]  # with its outputs


def output_literals(aiger: bytes) -> tuple[list[int], list[int], bytes]:
    """Of a binary AIGER file: the numbers of its header, its outputs, and all that follows."""
    header, rest = aiger.split(b"\n", 1)
    counts = list(map(int, header.split()[1:]))
    *lines, rest = rest.split(b"\n", counts[3])
    return counts, list(map(int, lines)), rest


def read_aiger(aiger: bytes) -> Logic:
    (last, inputs, *_), outputs, rest = output_literals(aiger)
    data, graph = iter(rest), Aig(inputs)

    def delta() -> int:
        value = shift = 0
        while (byte := next(data)) > 127:
            value, shift = value | (byte & 127) << shift, shift + 7
        return value | byte << shift

    for node in range(inputs + 1, last + 1):
        high = 2 * node - delta()
        graph.fanins.append((high, high - delta()))
    return graph, outputs
