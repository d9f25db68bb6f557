"""The products of a build's sizes that its area is fitted to. Each is both C and Python."""

from types import SimpleNamespace

from synth.macros import Macro, smallest_tiling

SQUARE_MICRONS = 1e6  # in a square millimetre
SIZES = {
    "rows": "Rows",
    "columns": "Columns",
    "banks": "Banks",
    "window": "IntersectWindow",
    "depth": "IntersectDepth",
    "buffer_bytes": "BufferBytes",
    "bus_bytes": "BusBytes",
}
SIDES = ["a.rows", "a.columns"]
PES, EDGE, QUEUED = "a.rows * a.columns", "(a.rows + a.columns)", "a.window * a.depth"
ROW_RING, COLUMN_RING = (f"weft_greatest({QUEUED} / 2, {least})" for least in (128, 32))


def banks(readers: str) -> str:
    return f"weft_operand_banks(a, {readers})"


# Few builds are mapped, so a unit is offered only the terms that its structure could have.
LOGIC = {
    "attention": ["1", "a.rows"],
    "buffer": [
        "1",
        f"(a.rows * {banks('a.rows')} + a.columns * {banks('a.columns')})",
        f"a.columns * {banks('a.columns')}",
        f"{EDGE} * a.buffer_bytes",
        "a.buffer_bytes",
        "weft_line_bytes(a)",
    ],
    "control": ["1", *SIDES],
    "engine": [
        "1",
        *SIDES,
        EDGE,
        PES,
        "a.banks",
        f"{PES} * a.banks",
        f"(a.rows * {ROW_RING} + a.columns * {COLUMN_RING})",
    ],
    "load": ["1", "a.bus_bytes", "weft_line_bytes(a)"],
    "pe": [PES, f"{PES} * {QUEUED}", f"{PES} * ({ROW_RING} + {COLUMN_RING})"],
    "store": ["1", *SIDES, "a.rows * weft_greatest(a.columns / 4, 1)", "a.bus_bytes"],
}
# `ram` is the area of a RAM of so many ports, bits and words.
RAMS = [
    "1",
    *SIDES,
    "a.bus_bytes",
    *(f"{banks(n)} * ram(1, 64, a.buffer_bytes / 16 / {banks(n)})" for n in ["1", *SIDES]),
    *(f"weft_greatest(weft_power_of_two_from({side}), a.bus_bytes / 4)" for side in SIDES),
    "ram(1, 32 * a.rows, a.buffer_bytes / 16 / weft_least(weft_banks_of_one_parity(a.rows), 8))",
    "a.banks * ram(2, 32, (2047 + a.banks) / weft_greatest(a.banks, 1))",
]


def value_of(term: str, parameters: dict[str, int], macros: list[Macro]) -> float:
    def power_of_two_from(count: int) -> int:
        return 1 << (count - 1).bit_length()

    def ram(ports: int, width: int, words: int) -> float:
        tiles = smallest_tiling(ports, width, words, macros)
        return tiles.area / SQUARE_MICRONS if tiles else 0

    line_bytes = min(max(4 * parameters["BusBytes"], 32), 128)
    names = {
        "a": SimpleNamespace(**{field: parameters.get(name, 0) for field, name in SIZES.items()}),
        "ram": ram,
        "weft_banks_of_one_parity": lambda readers: max(2, power_of_two_from(readers)),
        "weft_greatest": max,
        "weft_least": min,
        "weft_line_bytes": lambda _: line_bytes,
        "weft_operand_banks": lambda _, n: max(power_of_two_from(n), line_bytes // 16, 4),
        "weft_power_of_two_from": power_of_two_from,
    }
    return float(eval(term.replace("/", "//"), names))
