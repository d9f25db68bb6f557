"""Spreads the random cases over the builds, in shards, and adds up their results."""

import json
from collections import Counter
from pathlib import Path

from dataflows import DATAFLOWS
from sign_off.step import Figure, Job

LEAST_CASES = 100_000
SHARD_CASES = 2500
FIRST_CASE = 2000  # from which everything is drawn

SMALLEST = "--intersect-window 4 --intersect-depth 32 --buffer-size 4KiB --bus-width 32"
LARGEST = "--intersect-window 128 --intersect-depth 3 --buffer-size 64KiB --bus-width 512"
# Half the cycles of a fully drawn case go to a slow memory, to stalls and to the job before it.
CALM = "--bandwidth 16 --latency {latency} --back-pressure 0 --disturbance none"
CALM_LATENCIES = [1, 3, 7, 2]

# A name, the pins, and the cases of the default dataflow and of each other one.
# `make test-long` and `make check-sizes` use nearly the same models.
PLAN = [
    ("2x4", "--array 2x4", 1500, 1000),
    ("3x5", "--array 3x5", 700, 600),
    ("8x8", "--array 8x8", 1500, 500),
    ("1x1", "--array 1x1", 300, 300),
    ("smallest", f"--array 9x2 {SMALLEST}", 400, 300),
    ("largest", f"--array 3x2 {LARGEST}", 400, 400),
    ("1x16", "--array 1x16", 350, 0),
    ("16x1", "--array 16x1", 350, 0),
    ("16x16", "--array 16x16", 200, 0),
    # Pinning the default banks spares the second run, which compares events.
    ("2x4-calm", f"--array 2x4 --banks 16 --blocking planned {CALM}", 17_500, 12_500),
    ("3x5-calm", f"--array 3x5 {CALM}", 7500, 7500),
]


def results_of(log: Path) -> Path:
    return log.with_suffix(".cases.json")


def shards(weft: Path, logs: Path) -> list[Job]:
    """Each has a seed of its own, so that no two draw the same layers."""
    jobs: list[Job] = []
    for build, pins, of_default, of_others in PLAN:
        for dataflow in DATAFLOWS:
            cases = of_default if dataflow == DATAFLOWS[0] else of_others
            for index, done in enumerate(range(0, cases, SHARD_CASES)):
                name, count = f"regress-{dataflow}-{build}-{index}", min(SHARD_CASES, cases - done)
                flags = f"--seed {len(jobs) + 1} --first {FIRST_CASE} --count {count} "
                flags += f"--max-failures 10 --dataflow {dataflow} "
                flags += pins.format(latency=CALM_LATENCIES[index % len(CALM_LATENCIES)])
                files = ["--json", results_of(logs / f"{name}.log"), "--out", logs / "failures"]
                command = tuple(map(str, [weft, "regress", *flags.split(), *files]))
                jobs.append(Job(name, command))
    return jobs


def read_cases(logs: list[Path]) -> Figure:
    cases: Counter[str] = Counter()
    networks: Counter[str] = Counter()
    failures = 0
    for path in filter(Path.exists, map(results_of, logs)):
        results = json.loads(path.read_bytes())
        failures += results["failures"]
        for dataflow, crosses in results["coverage"].get("dataflow", {}).items():
            cases[dataflow] += crosses[f"dataflow={dataflow}"]
            networks[dataflow] += crosses.get("op=network", 0)
    return Figure(
        f"{failures} of {cases.total():,} cases differ; {networks.total():,} are networks; "
        f"{len(cases)} of {len(DATAFLOWS)} dataflows",
        f"0 of {LEAST_CASES:,}",
        failures == 0
        and cases.total() >= LEAST_CASES
        and all(cases[dataflow] > networks[dataflow] > 0 for dataflow in DATAFLOWS),
    )
