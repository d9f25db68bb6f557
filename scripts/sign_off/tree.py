"""Tells which files of the tree can change a step's result, and whether they have changed."""

import os
import subprocess
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

TOOLS = "scripts/make/tools"
# A file is in the first area that has a pattern for it, where * also matches a slash.
# A file in none, such as a new script, counts for every step.
AREAS = {
    "tested docs": "docs/timing.md docs/your-own-rtl.md docs/examples/* waves/*.gtkw waves/*.tcl",
    "unread": "README.md CHANGELOG.md docs/* waves/*.md waves/*.png .ci/* *.clang-* "
    "scripts/sign_off/* tests/sign_off/* scripts/benchmarks/* scripts/requirements/picorv32.txt "
    "*/ruff.toml scripts/check_layers.py scripts/check_storage.py scripts/write_baseline.py "
    "scripts/generate_registers.py scripts/requirements/lint.txt scripts/requirements/bench.txt "
    "scripts/mypy.ini tests/lint/* tests/synth/* tests/power/* scripts/make/help.* "
    f"scripts/make/lint.mk {TOOLS}/bench.mk {TOOLS}/studies.mk {TOOLS}/soc.mk {TOOLS}/sign_off.mk",
    "rtl": "rtl/*",
    "estimates": "harness/engine/*/fitted_*.h",
    "c": "golden/* harness/*",
    "workloads": "tests/workloads/*",
    "suites": "tests/golden/* tests/harness/* tests/e2e/* tests/support/* scripts/run_tests.sh "
    "tests/roll/* scripts/make/test.mk",
    "samples": "tests/cases/* tests/released/* tests/baseline/* tests/blocks/* scripts/templates/*",
    "long tests": f"tests/engine/* {TOOLS}/long_tests.mk",
    "coverage": "tests/coverage/* scripts/covering/* scripts/check_coverage.py "
    f"{TOOLS}/coverage.mk",
    "mutation": f"tests/mutation/* scripts/mutation/* scripts/mutate.py {TOOLS}/mutate.mk",
    "yosys": "scripts/yosys.py scripts/requirements/yosys.txt",
    "proofs": f"tests/formal/* scripts/formal.py {TOOLS}/formal.mk",
    "cross-check": "scripts/cross_check.py scripts/cocotb_job.py scripts/plain_verilog.py "
    f"scripts/requirements/cross-check.txt {TOOLS}/cross_check.mk",
    "synthesis": f"scripts/synth/* scripts/requirements/synth.txt {TOOLS}/synth.mk",
    "power": "scripts/power/*",
    "fuzz seeds": "tests/fuzz/seeds/*",
    "fuzzing": f"tests/fuzz/* scripts/fuzz* {TOOLS}/inputs.mk",
    "slurm": f"tests/slurm/* scripts/slurm_regress.sh {TOOLS}/regress.mk",
    "installing": "tests/install/* scripts/install.sh scripts/list_rtl.sh LICENSE "
    f"scripts/requirements/fusesoc.txt {TOOLS}/install.mk",
    "importer": "tests/import/* scripts/importer/* scripts/import_model.py "
    f"scripts/requirements/import* {TOOLS}/import.mk",
    "activity": "tests/activity/* scripts/activity/* scripts/requirements/activity.txt "
    f"{TOOLS}/activity.mk",
}


@cache
def area_of(path: str) -> str | None:
    for area, patterns in AREAS.items():
        if any(fnmatchcase(path, pattern) for pattern in patterns.split()):
            return area
    return None


def git(*arguments: str) -> str:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.check_output(command, text=True, errors="backslashreplace")


class Tree:
    """The current folder's commit, and the files that differ from it now."""

    def __init__(self) -> None:
        self.commit = git("rev-parse", "--short=12", "HEAD").strip()
        status = git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", ".")
        self.uncommitted = {entry[3:]: entry[:2] for entry in status.split("\0")[:-1]}
        entries = git("ls-tree", "-r", "-z", self.commit).split("\0")[:-1]
        paths = [Path(entry.split("\t", 1)[1]) for entry in entries]
        self.times = {str(path): path.lstat().st_mtime_ns for path in paths if path.exists()}
        self.entries = [(area_of(entry.split("\t", 1)[1]), entry) for entry in entries]
        self.entries += [
            (area_of(path), f"{change} {path}")
            for path, change in self.uncommitted.items()
            if change != "??" or area_of(path)  # a stray file should not void an hour's work
        ]

    def state_of(self, areas: frozenset[str]) -> list[str]:
        return [entry for area, entry in self.entries if area is None or area in areas]

    def history_of(self, areas: frozenset[str]) -> list[object]:
        """Also differs after an edit that was undone, which a build may have read meanwhile."""
        times = [time for path, time in self.times.items() if area_of(path) in {None, *areas}]
        return [*self.state_of(areas), *times]


def files_below(folder: Path) -> list[Path]:
    """Unlike a glob, this enters linked folders, as the tests do."""
    walk = os.walk(folder, followlinks=True)
    return [Path(parent, name) for parent, _, names in walk for name in names]


def stamp_of(files: list[Path]) -> str:
    """For files outside the tree, which may be large."""
    states = {path: path.stat() for path in sorted(files) if path.is_file()}
    return repr([(path.name, state.st_size, state.st_mtime_ns) for path, state in states.items()])
