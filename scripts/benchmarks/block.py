"""Times `weft block` beside the build of a 2x4 model. Fails unless it takes under half as long."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LIMIT = 0.5


class Cost(NamedTuple):
    wall: float
    processor: float


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], cache: str) -> Cost:
    settings = {"WEFT_CACHE": cache, "WEFT_QUICK_BUILD": "0", "CCACHE_DISABLE": "1"}
    before = Cost(time.monotonic(), processor_seconds())
    subprocess.run(command, env=os.environ | settings, check=True, capture_output=True)
    return Cost(time.monotonic() - before.wall, processor_seconds() - before.processor)


def first_and_later(command: list[str]) -> list[Cost]:
    """With an empty cache, and then as after an edit: with only Verilator's runtime in it."""
    with tempfile.TemporaryDirectory() as cache:
        first = measure(command, cache)
        for model in Path(cache).glob("*.so"):
            model.unlink()
        return [first, measure(command, cache)]


def main(weft: str, block: str) -> int:
    blocks = first_and_later([weft, "block", block])
    models = first_and_later([weft, "build", "--array", "2x4"])
    print("| Cache | Seconds of | `weft block` | `weft build --array 2x4` | Ratio |")
    print("|---|---|---|---|---|")
    ratios = []
    for cache, ours, theirs in zip(("Empty", "After an edit"), blocks, models, strict=True):
        for clock, own, other in zip(Cost._fields, ours, theirs, strict=True):
            ratios.append(own / other)
            print(f"| {cache} | {clock} time | {own:.1f} | {other:.1f} | {ratios[-1]:.2f} |")
    return int(max(ratios) >= LIMIT)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
