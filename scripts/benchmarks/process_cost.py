"""Measures what a whole process costs, start-up included."""

import resource
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float  # of CPU time, in all its threads and children
    wall_seconds: float
    mebibytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:8.3f} s {self.mebibytes:5.0f} MiB"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], folder: Path) -> Cost:
    """Keeps its files in `folder`, and ends this program if the command fails."""
    log, peak = folder / "log.txt", folder / "peak.txt"
    # A child of this process would inherit its peak; a child of GNU time starts near zero.
    timed = ["time", "--format=%M", f"--output={peak}", *command]
    with log.open("w") as file:
        start, wall_start = children_seconds(), time.monotonic()
        status = subprocess.run(timed, stdout=file, stderr=subprocess.STDOUT).returncode
        seconds, wall_seconds = children_seconds() - start, time.monotonic() - wall_start
    output = log.read_text(errors="replace")
    if status != 0:
        sys.exit(f"{output[-2000:]}\n{' '.join(command)} ended with status {status}")
    return Cost(seconds, wall_seconds, int(peak.read_text()) / 1024, output)


def median(costs: list[Cost]) -> Cost:
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]
