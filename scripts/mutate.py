"""Runs seeded one-line faults of the RTL against the regression.

A verdict is kept until a source or a tool changes, so a run goes on where the last one stopped.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

from mutation.hunt import Hunt
from mutation.mutants import Mutant, digest, draw_mutants
from mutation.regression import BrokenRun, Regression, read_builds
from mutation.score import describe, print_score, read_reasons
from mutation.switched_rtl import VARIABLE, switch_in

ROOT = Path(__file__).resolve().parent.parent
REASONS = ROOT / "tests/mutation/survivors.toml"
BUILDS = ROOT / "tests/mutation/builds.toml"
# All that a verdict follows from.
DECIDING = [
    "rtl/**/*.sv*",
    "golden/**/*.*",
    "harness/**/*.*",
    "scripts/mutation/hunt.py",
    "scripts/mutation/regression.py",
    "tests/mutation/builds.toml",
]
CHECKERS = ["common/weft_stream_check.sv"]  # not hardware
SHORT, BAD_INPUT, ENVIRONMENT = 1, 2, 3


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def shard(text: str) -> slice:
    parts = re.fullmatch(r"(\d+)/(\d+)", text)
    if not parts or int(parts[1]) >= int(parts[2]):
        raise argparse.ArgumentTypeError("expected I/N, with I from 0 to N - 1")
    return slice(int(parts[1]), None, int(parts[2]))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weft", type=Path)
    parser.add_argument("folder", type=Path, help="for the switched RTL and the verdicts")
    parser.add_argument("--seed", type=int, default=1, help="chooses the mutants")
    parser.add_argument("--count", type=positive, default=250, help="beside the clock enables'")
    parser.add_argument("--shard", type=shard, default="0/1", help="I/N: every Nth, from the Ith")
    parser.add_argument("--jobs", type=positive, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--list", action="store_true", help="print the mutants, and run none")
    return parser.parse_args()


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    partial.write_text(text)
    partial.replace(path)


def read_rtl() -> dict[str, str]:
    paths = sorted(ROOT.glob("rtl/**/[!.]*.sv*"))
    return {str(path.relative_to(ROOT / "rtl")): path.read_text() for path in paths}


def run_missing(hunt: Hunt, mutants: list[Mutant], verdicts: Path) -> None:
    """A verdict's file holds the flags of the failing case, or nothing for a survivor."""
    missing = [mutant for mutant in mutants if not (verdicts / mutant.name).exists()]
    for done, (mutant, flags) in enumerate(hunt.verdicts(missing), len(mutants) - len(missing) + 1):
        write_whole(verdicts / mutant.name, flags)
        place = f"{mutant.name} {mutant.file}:{mutant.line}"
        print(f"{done}/{len(mutants)} {place} {flags or 'survived'}", file=sys.stderr)


def main() -> int:
    arguments = parse_arguments()
    try:
        reasons = read_reasons(REASONS)
    except ValueError as error:
        print(f"{REASONS}: {error}", file=sys.stderr)
        return BAD_INPUT
    sources = read_rtl()
    hardware = {file: text for file, text in sources.items() if file not in CHECKERS}
    mutants = draw_mutants(hardware, arguments.seed, arguments.count)
    if arguments.list:
        print("\n".join(map(describe, mutants[arguments.shard])))
        return 0

    switched = switch_in(sources, mutants)
    rtl = arguments.folder / f"rtl-{digest(switched)[:12]}"
    for file, text in switched.items():
        write_whole(rtl / file, text)
    paths = sorted(path for pattern in DECIDING for path in ROOT.glob(pattern))
    tools = [subprocess.check_output([tool, "--version"]) for tool in ("verilator", "g++")]
    key = digest(switched, tools, *map(Path.read_bytes, paths))
    verdicts = arguments.folder / f"verdicts-{key[:12]}"
    print(f"to see a mutant fail: {VARIABLE}=NAME weft regress --rtl {rtl} FLAGS", file=sys.stderr)
    regression = Regression(arguments.weft, rtl, arguments.jobs)
    hunt = Hunt(regression.first_failure, read_builds(BUILDS, sources), arguments.jobs)
    run_missing(hunt, mutants[arguments.shard], verdicts)

    if left := sum(not (verdicts / mutant.name).exists() for mutant in mutants):
        print(f"the shard is done; the score needs {left} more verdicts in {verdicts}")
        return 0
    caught = {mutant: bool((verdicts / mutant.name).read_text()) for mutant in mutants}
    faults = print_score(caught, reasons)
    for fault in faults:
        print(f"mutate: {fault}", file=sys.stderr)
    return SHORT if faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BrokenRun, OSError) as error:
        print(f"mutate: {error}", file=sys.stderr)
        sys.exit(ENVIRONMENT)
    except KeyboardInterrupt:
        sys.exit(130)
