"""Prints the coverage of the RTL or the C, lists what was not hit, and fails if it is short."""

import argparse
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from covering.exclusions import Exclusion, read_exclusions
from covering.points import Hits, Point, read_c, read_rtl

TARGETS = {"rtl": {"rtl-lines": 99, "rtl-toggles": 92}, "c": {"c-lines": 95}}
SHORT, BAD_INPUT, ENVIRONMENT = 1, 2, 3


def list_missed(points: list[Point]) -> str:
    """A signal's bits share a row."""
    rows: dict[str, list[int]] = defaultdict(list)
    for point in points:
        bit = re.fullmatch(r"(.*)\[(\d+)\]", point.name)
        row = rows[f"{point.file}:{point.line} {bit[1] if bit else point.name}"]
        row += [int(bit[2])] if bit else []
    return "".join(" ".join([name, *map(str, sorted(bits))]) + "\n" for name, bits in rows.items())


def judge(measure: str, target: int, hits: Hits, exclusions: list[Exclusion], out: Path) -> bool:
    points = sorted(point for point in hits if point.measure == measure)
    if not points:
        print(f"{measure}: nothing was measured", file=sys.stderr)
        return False
    counted, untrue = points, []
    for exclusion in (entry for entry in exclusions if entry.measure == measure):
        excluded = set(filter(exclusion.covers, counted))
        print(f"  {len(excluded):5} excluded: {exclusion.reason}")
        counted = [point for point in counted if point not in excluded]
        if not excluded:
            untrue.append(f"it matches nothing: {exclusion.reason}")
        elif first := min((point for point in excluded if hits[point]), default=None):
            untrue.append(f"{first.file}:{first.line} {first.name} was hit: {exclusion.reason}")

    missed = [point for point in counted if not hits[point]]
    listing = out / f"missed-{measure}.txt"
    listing.write_text(list_missed(missed))
    hit = len(counted) - len(missed)
    is_met = hit > 0 and 100 * hit >= target * len(counted)
    print(
        f"{measure}: {hit} of {len(counted)}, {hit / max(len(counted), 1):.1%}, "
        f"{'meets' if is_met else 'is SHORT of'} {target}%; "
        f"{sum(hits[point] for point in points) / len(points):.1%} with no exclusions; "
        f"see {listing}"
    )
    for fault in untrue:
        print(f"{measure}: an exclusion is wrong, as {fault}", file=sys.stderr)
    return is_met and not untrue


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("side", choices=TARGETS)
    parser.add_argument("folder", type=Path, help="WEFT_COVERAGE, or the build with gcov's files")
    parser.add_argument("exclusions", type=Path)
    arguments = parser.parse_args()
    try:
        exclusions = read_exclusions(arguments.exclusions)
    except (OSError, ValueError) as error:
        print(f"{arguments.exclusions}: {error}", file=sys.stderr)
        return BAD_INPUT
    try:
        hits = (read_rtl if arguments.side == "rtl" else read_c)(arguments.folder)
        met = [
            judge(measure, target, hits, exclusions, arguments.folder)
            for measure, target in TARGETS[arguments.side].items()
        ]
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"{arguments.folder}: {error}", file=sys.stderr)
        return ENVIRONMENT
    return 0 if all(met) else SHORT


if __name__ == "__main__":
    sys.exit(main())
