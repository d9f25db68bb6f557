"""Judges the reports' area estimate on builds that it was not fitted to, or fits it."""

import math
from dataclasses import replace

import numpy as np

from synth.area import TOTAL, Size, sizes_by_unit
from synth.builds import Build
from synth.fitting import fit, require_estimated, write_header
from synth.macros import Macro
from synth.options import Flow, exit_with, shared_options

MOST_ERROR = 0.15
MOST_TERMS = 4
LEAST_GAIN = 0.01**2
SQUARE_MICRONS = 1e6  # in a square millimetre
MOST_WORD_BITS = 16

FITTED = [
    "8x8",
    "2x2",
    "1x4 buffer-size=4096 bus-width=32",
    "4x1 buffer-size=65536 bus-width=512 intersect-window=16 intersect-depth=4",
    "4x4 buffer-size=8192 intersect-window=64 banks=8",
    "16x2",
    "2x16 buffer-size=16384",
]
JUDGED = ["3x5 buffer-size=65536", "4x8 buffer-size=16384", "8x8 buffer-size=8192"]

# Each term is both C and Python. `stack` is the area of a RAM of so many words of 32 bits.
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
PLAIN_TERMS = ["1", *SIDES, "a.bus_bytes", "a.buffer_bytes", "a.banks"]
TERMS = {
    "logic": [
        *PLAIN_TERMS,
        "a.rows * a.columns",
        "a.rows * a.columns * a.banks",
        "a.rows * a.columns * a.window * a.depth",
        *(f"{side} * a.window * a.depth" for side in SIDES),
        *(f"{side} * a.buffer_bytes" for side in SIDES),
        *(f"{side} * weft_banks_of_one_parity({side})" for side in SIDES),
    ],
    "rams": [
        *PLAIN_TERMS,
        *(
            f"{banks} * stack(a.buffer_bytes / {word_bytes} / {banks})"
            for banks in ["1", *(f"weft_banks_of_one_parity({side})" for side in SIDES)]
            for word_bytes in (32, 64)
        ),
    ],
}


def stack_areas(macros: list[Macro]) -> list[float]:
    """For 1, 2, 4 and more words."""
    return [
        min(
            math.ceil(2**bits / macro.depth) * math.ceil(32 / macro.width) * macro.area
            for macro in macros
            if macro.ports > 1
        )
        / SQUARE_MICRONS
        for bits in range(MOST_WORD_BITS)
    ]


def term_values(build: Build, stacks: list[float]) -> dict[str, float]:
    parameters = build.describe()[0]
    names = {
        "a": type("Array", (), {field: parameters.get(name, 0) for field, name in SIZES.items()}),
        "weft_banks_of_one_parity": lambda readers: max(2, 1 << (readers - 1).bit_length()),
        "stack": lambda words: stacks[int(math.log2(words))],
    }
    return {term: float(eval(term, names)) for terms in TERMS.values() for term in terms}


def areas(size: Size | None) -> dict[str, float]:
    logic, rams = (size.area, size.ram_area) if size else (0, 0)
    return {"logic": logic / SQUARE_MICRONS, "rams": rams / SQUARE_MICRONS}


def measured(flow: Flow, build: Build, sizes: list[str]) -> dict[Build, dict[str, Size]]:
    builds = [replace(build, array=s.split()[0], options=tuple(s.split()[1:])) for s in sizes]
    found = {}
    for each in builds:
        found[each] = sizes_by_unit(flow.netlist(each), flow.macros)
        logic, rams = areas(found[each][TOTAL]).values()
        print(f"{each.name}: {logic:.2f} mm2 of logic, {rams:.2f} of RAMs", flush=True)
    return found


def fit_dataflow(flow: Flow, build: Build) -> None:
    stacks, builds = stack_areas(flow.macros), measured(flow, build, FITTED)
    values = [term_values(each, stacks) for each in builds]
    lines = []
    for kind, names in TERMS.items():
        terms = {name: np.array([row[name] for row in values]) for name in names}
        scales = np.array([areas(sizes[TOTAL])[kind] for sizes in builds.values()])
        for unit in sorted({unit for sizes in builds.values() for unit in sizes} - {TOTAL}):
            targets = np.array([areas(sizes.get(unit))[kind] for sizes in builds.values()])
            factors = fit(terms, targets, scales, MOST_TERMS, LEAST_GAIN)
            products = [
                f"{factor} * {term}".replace(" * 1 *", " *") for term, factor in factors.items()
            ]
            if factors or targets.any():
                total = (
                    "\n            + ".join(products).replace(" * 1\n", "\n")
                    or f"{targets.mean():.4g}"
                )
                lines.append(
                    f"        .{kind}[WEFT_UNIT_{unit.upper()}] = {total.removesuffix(' * 1')},"
                )
    header = [
        "static inline double stack(int words) {",
        f"    static const double areas[] = {{{', '.join(f'{area:.4g}' for area in stacks)}}};",
        "    return areas[__builtin_ctz((unsigned)words)];",
        "}",
        "",
        "static weft_area fitted_area(weft_array a) {",
        "    return (weft_area){",
        *lines,
        "    };",
        "}",
    ]
    print(f"Wrote {write_header(build.dataflow, 'fitted_area', 'area-table', header)}")


def judge_dataflow(flow: Flow, build: Build) -> bool:
    errors = []
    for each, sizes in measured(flow, build, JUDGED).items():
        estimate, found = each.describe()[1]["area"] or {}, areas(sizes[TOTAL])
        found["total"] = sum(found.values())
        shares = {kind: estimate.get(kind, 0) / area - 1 for kind, area in found.items()}
        print(f"{each.name}:", ", ".join(f"{kind} {share:+.1%}" for kind, share in shares.items()))
        errors.append(abs(shares["total"]))
    return bool(max(errors) <= MOST_ERROR)


def main() -> int:
    parser = shared_options("area", __doc__, array="8x8")
    parser.add_argument("--write", action="store_true", help="fit it anew")
    arguments = parser.parse_args()
    flow = Flow(arguments)
    require_estimated(flow)
    if arguments.write:
        for build in flow.builds:
            fit_dataflow(flow, build)
        return 0
    missed = [build.dataflow for build in flow.builds if not judge_dataflow(flow, build)]
    for dataflow in missed:
        print(f"{dataflow}: the estimate is over {MOST_ERROR:.0%} off; run `make area-table`")
    return int(bool(missed))


if __name__ == "__main__":
    exit_with("area", main)
