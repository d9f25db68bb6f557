"""Judges the reports' area estimate on builds that it was not fitted to, or fits it first."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from synth import area_terms
from synth.area import TOTAL, ram_areas_by_unit, sizes_by_unit
from synth.area_terms import SQUARE_MICRONS, value_of
from synth.builds import Build
from synth.fitting import DIGITS, fit, require_estimated, write_header
from synth.macros import Macro
from synth.netlist import Netlist
from synth.options import Flow, exit_with, shared_options

MOST_ERROR = 0.15
MOST_TERMS = {"logic": 3, "rams": 4}
LEAST_GAIN = 0.005**2

DEFAULT = "8x8"
# Mapping takes minutes, so these are small, or share most modules with the default.
MAPPED = [
    DEFAULT,
    "8x8 intersect-depth=4",
    "2x2",
    "1x4 buffer-size=4096 bus-width=32",
    "4x1 buffer-size=8192 bus-width=256 intersect-window=16 intersect-depth=4",
]
# The RAMs need only elaboration, which takes seconds.
ELABORATED = [
    *MAPPED,
    "4x2 buffer-size=65536 bus-width=512",
    "16x2 buffer-size=65536",
    "2x16 buffer-size=16384 banks=8",
    "5x3 buffer-size=65536 bus-width=64",
]
JUDGED = ["3x5 buffer-size=16384"]

Areas = dict[str, float]  # by unit, in square millimetres
Sums = dict[str, dict[str, float]]  # each unit's factors, by term


@dataclass
class Point:
    parameters: dict[str, int]
    areas: Areas


def sized(build: Build, sizes: str) -> Build:
    array, *options = sizes.split()
    return replace(build, array=array, options=tuple(options))


def logic_of(flow: Flow, netlist: Netlist) -> Areas:
    sizes = sizes_by_unit(netlist, flow.macros)
    return {unit: size.area / SQUARE_MICRONS for unit, size in sizes.items() if unit != TOTAL}


def rams_of(flow: Flow, build: Build) -> Areas:
    areas = ram_areas_by_unit(flow.source(build), flow.macros)
    return {unit: area / SQUARE_MICRONS for unit, area in areas.items()}


def evaluated(sums: Sums, parameters: dict[str, int], macros: list[Macro]) -> Areas:
    return {
        unit: sum(factor * value_of(term, parameters, macros) for term, factor in factors.items())
        for unit, factors in sums.items()
    }


def fit_units(kind: str, points: list[Point], macros: list[Macro]) -> Sums:
    totals, sums = np.array([sum(point.areas.values()) for point in points]), {}
    for unit in sorted({unit for point in points for unit in point.areas}):
        terms = {
            term: np.array([value_of(term, point.parameters, macros) for point in points])
            for term in (area_terms.LOGIC[unit] if kind == "logic" else area_terms.RAMS)
        }
        targets = np.array([point.areas.get(unit, 0) for point in points])
        if factors := fit(terms, targets, totals, MOST_TERMS[kind], LEAST_GAIN):
            sums[unit] = factors
    return sums


def scaled_to(sums: Sums, point: Point, macros: list[Macro]) -> Sums:
    found = evaluated(sums, point.parameters, macros)
    return {
        unit: {term: factor * point.areas[unit] / found[unit] for term, factor in factors.items()}
        for unit, factors in sums.items()
    }


def fit_dataflow(flow: Flow, build: Build) -> dict[str, Sums]:
    """Only the default build is timed. The others are mapped for area alone, and scaled to it."""
    logic, rams = [], []
    for sizes in ELABORATED:
        each = sized(build, sizes)
        parameters = each.describe()[0]
        rams.append(Point(parameters, rams_of(flow, each)))
        if sizes in MAPPED:
            print(f"Mapping {each.name}", flush=True)
            logic.append(Point(parameters, logic_of(flow, flow.mapper.netlist(flow.source(each)))))
    default = sized(build, DEFAULT)
    timed = Point(default.describe()[0], logic_of(flow, flow.netlist(default)))
    return {
        "logic": scaled_to(fit_units("logic", logic, flow.macros), timed, flow.macros),
        "rams": fit_units("rams", rams, flow.macros),
    }


def write_estimate(dataflow: str, fitted: dict[str, Sums], macros: list[Macro]) -> Path:
    lines = [
        "static inline double ram(int ports, int width, int64_t words) {",
        "    static const weft_ram_macro macros[] = {",
        *(
            f"        {{{one.ports}, {one.width}, {one.depth}, {one.area / SQUARE_MICRONS:.4g}}},"
            for one in macros
        ),
        "        {0},",
        "    };",
        "    return weft_ram_area(macros, ports, width, words);",
        "}",
        "",
        "static weft_area fitted_area(weft_array a) {",
        "    return (weft_area){",
    ]
    for kind, sums in fitted.items():
        for unit, factors in sums.items():
            products = [
                f"{factor:#.{DIGITS}g}" + ("" if term == "1" else f" * (double)({term})")
                for term, factor in factors.items()
            ]
            total = "\n            + ".join(products)
            lines.append(f"        .{kind}[WEFT_UNIT_{unit.upper()}] = {total},")
    return write_header(dataflow, "fitted_area", "area-table", [*lines, "    };", "}"])


def error_of(flow: Flow, build: Build, fitted: dict[str, Sums]) -> float:
    """Of the total, against a timed netlist. Without `fitted`, it is of the report's estimate."""
    parameters, report = build.describe()
    estimate = report["area"] or {}
    for kind, sums in fitted.items():
        estimate[kind] = sum(evaluated(sums, parameters, flow.macros).values())
    found = {"logic": logic_of(flow, flow.netlist(build)), "rams": rams_of(flow, build)}
    areas = {kind: sum(units.values()) for kind, units in found.items()}
    error = sum(estimate[kind] for kind in areas) / sum(areas.values()) - 1
    parts = (f"{kind} {estimate[kind] / area - 1:+.1%}" for kind, area in areas.items())
    print(f"{build.name}: {', '.join(parts)}, total {error:+.1%}", flush=True)
    return abs(error)


def main() -> int:
    parser = shared_options("area", __doc__, array=DEFAULT)
    parser.add_argument("--write", action="store_true", help="fit it anew")
    arguments = parser.parse_args()
    flow, status = Flow(arguments), 0
    require_estimated(flow)
    for build in flow.builds:
        if not (arguments.write or build.describe()[1]["area"]):
            print(f"{build.dataflow} has no estimate to judge: `make area-table` fits one.")
            continue
        fitted = fit_dataflow(flow, build) if arguments.write else {}
        if fitted:
            print(f"Wrote {write_estimate(build.dataflow, fitted, flow.macros)}")
        if max(error_of(flow, sized(build, sizes), fitted) for sizes in JUDGED) > MOST_ERROR:
            advice = "" if fitted else "; run `make area-table`"
            print(f"{build.dataflow}: the estimate is over {MOST_ERROR:.0%} off{advice}")
            status = 1
    return status


if __name__ == "__main__":
    exit_with("area", main)
