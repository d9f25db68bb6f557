"""Builds Yosys's adders and sums of products from few gates. Words are lists of literals."""

import heapq
from collections.abc import Iterator
from enum import Enum, auto

from synth.aig import FALSE, TRUE, Aig

Word = list[int]  # the lowest bit first
Parameters = dict[str, int]

LEAST_BOOTH_BITS = 5  # in a narrower product, recoding costs more than it saves


class Carries(Enum):
    RIPPLE = auto()
    BRENT_KUNG = auto()
    SKLANSKY = auto()


def prefix_steps(width: int, carries: Carries) -> Iterator[tuple[int, int]]:
    """Each joins a bit's group with the one that ends at a lower bit."""
    spans = [1 << level for level in range(max(width - 1, 0).bit_length())]
    if carries == Carries.RIPPLE:
        yield from ((bit, bit - 1) for bit in range(1, width))
    elif carries == Carries.SKLANSKY:
        for span in spans:
            yield from ((bit, bit // span * span - 1) for bit in range(width) if bit & span)
    else:
        for span, first in [(s, 2 * s) for s in spans] + [(s, 3 * s) for s in reversed(spans)]:
            yield from ((bit, bit - span) for bit in range(first - 1, width, 2 * span))


def add(graph: Aig, a: Word, b: Word, carry: int, carries: Carries) -> dict[str, Word]:
    """The outputs of an `$alu`: the sum Y, each bit's carry CO, and X = a ^ b."""
    differs = list(map(graph.differ, a, b))
    passes, makes = differs.copy(), list(map(graph.both, a, b))
    makes[0] = graph.either(makes[0], graph.both(passes[0], carry))
    for bit, below in prefix_steps(len(a), carries):
        makes[bit] = graph.either(makes[bit], graph.both(passes[bit], makes[below]))
        passes[bit] = graph.both(passes[bit], passes[below])
    return {"X": differs, "CO": makes, "Y": list(map(graph.differ, differs, [carry, *makes]))}


def extended(word: Word, width: int, is_signed: int) -> Word:
    return (word + [word[-1] if is_signed and word else FALSE] * width)[:width]


def shortest(word: Word) -> Word:
    """The same signed number, without the repeats of its sign."""
    width = len(word)
    while width > 1 and word[width - 1] == word[width - 2]:
        width -= 1
    return word[:width]


class Sum:
    """A heap of bits, modulo 2 to the `width`. Its words are signed."""

    def __init__(self, graph: Aig, width: int) -> None:
        self.graph, self.constant = graph, 0
        self.columns: list[list[tuple[int, int]]] = [[] for _ in range(width)]  # depth, literal

    def add_bit(self, bit: int, place: int, is_negative: bool = False, depth: int = 0) -> None:
        """As -x = !x - 1, no sign is ever extended."""
        if is_negative:
            self.constant -= 1 << place
            bit ^= 1
        if bit in (FALSE, TRUE):
            self.constant += bit << place
        elif place < len(self.columns):
            heapq.heappush(self.columns[place], (depth, bit))

    def add_word(self, word: Word, place: int, is_negative: bool, depth: int = 0) -> None:
        *low, sign = shortest(word)
        for offset, bit in enumerate(low):
            self.add_bit(bit, place + offset, is_negative, depth)
        self.add_bit(sign, place + len(low), not is_negative, depth)

    def add_multiple(self, word: Word, factor: Word, is_negative: bool) -> None:
        """By a constant, in signed digits of which no two neighbours are non-zero."""
        rest = sum(bit << place for place, bit in enumerate(factor)) - (factor[-1] << len(factor))
        for place in range(len(self.columns)):
            if rest % 2:
                digit = 2 - rest % 4
                self.add_word(word, place, is_negative != (digit < 0))
                rest -= digit
            rest //= 2

    def add_booth_rows(self, a: Word, b: Word, is_negative: bool) -> None:
        """Two bits of `b` choose -2 to 2 times `a`."""
        graph, bits = self.graph, [FALSE, *b, b[-1]]
        for place in range(0, len(b), 2):
            low, middle, high = bits[place : place + 3]
            once = graph.differ(low, middle)
            twice = graph.both(graph.differ(middle, high), once ^ 1)
            negates = high ^ is_negative
            flipped = [graph.differ(bit, negates) for bit in [FALSE, *a, a[-1]]]
            row = [
                graph.either(graph.both(once, bit), graph.both(twice, below))
                for bit, below in zip(flipped[1:], flipped, strict=False)
            ]
            self.add_word(row, place, False, depth=3)
            self.add_bit(graph.both(negates, graph.either(once, twice)), place, depth=2)

    def add_product(self, a: Word, b: Word, is_negative: bool) -> None:
        def live_bits(word: Word) -> int:
            return sum(bit > TRUE for bit in word)

        b, a = sorted([shortest(a), shortest(b)], key=live_bits)
        if not live_bits(b):
            self.add_multiple(a, b, is_negative)
        elif live_bits(b) >= LEAST_BOOTH_BITS:
            self.add_booth_rows(a, b, is_negative)
        else:
            for place, chooses in enumerate(b):
                row = [self.graph.both(bit, chooses) for bit in a]
                self.add_word(row, place, is_negative != (place == len(b) - 1), depth=1)

    def total(self, carries: Carries) -> Word:
        """Adders take each column's earliest bits, until one row is left, or two to be added."""
        graph, left = self.graph, 1 if carries == Carries.RIPPLE else 2
        rows: list[Word] = []
        for place, column in enumerate(self.columns):
            if self.constant >> place & 1:
                heapq.heappush(column, (0, TRUE))
            while len(column) > left:
                count = 2 if (len(column) - left) % 2 else 3
                taken = [heapq.heappop(column) for _ in range(count)] + [(0, FALSE)]
                (_, a), (early, b), (late, c) = taken[:3]
                half, depth = graph.differ(a, b), max(early + count - 1, late + 1)
                heapq.heappush(column, (depth, graph.differ(half, c)))
                carry = graph.either(graph.both(a, b), graph.both(half, c))
                for above in self.columns[place + 1 : place + 2]:
                    heapq.heappush(above, (depth, carry))
            rows.append([*(bit for _, bit in column), FALSE, FALSE])
        return add(graph, [row[0] for row in rows], [row[1] for row in rows], FALSE, carries)["Y"]


def build_alu(
    graph: Aig, given: Parameters, pins: dict[str, Word], carries: Carries
) -> dict[str, Word]:
    is_signed = given["A_SIGNED"] and given["B_SIGNED"]
    a, b = (extended(pins.get(pin, []), given["Y_WIDTH"], is_signed) for pin in "AB")
    b = [graph.differ(bit, *pins["BI"]) for bit in b]
    return add(graph, a, b, pins["CI"][0], carries)


def build_macc(
    graph: Aig, given: Parameters, pins: dict[str, Word], carries: Carries
) -> dict[str, Word]:
    """A `$macc_v2` sums the products of the words in A and B, and the words in C."""
    width = given["Y_WIDTH"]

    def words(pin: str, count: int) -> Iterator[Word]:
        first = 0
        for index in range(count):
            size = given[f"{pin}_WIDTHS"] >> 16 * index & 0xFFFF
            word = pins.get(pin, [])[first : first + size]
            yield extended(word, width, given[f"{pin}_SIGNED"] >> index & 1)
            first += size

    heap, products = Sum(graph, width), given["NPRODUCTS"]
    for index, (a, b) in enumerate(zip(words("A", products), words("B", products), strict=True)):
        heap.add_product(a, b, bool(given["PRODUCT_NEGATED"] >> index & 1))
    for index, c in enumerate(words("C", given["NADDENDS"])):
        heap.add_word(c, 0, bool(given["ADDEND_NEGATED"] >> index & 1))
    return {"Y": heap.total(carries)}


BUILDERS = {"$alu": build_alu, "$macc_v2": build_macc}
