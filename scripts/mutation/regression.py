"""Runs `weft regress` on the switched RTL, with some mutants on."""

import os
import re
import subprocess
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path

from dataflows import DATAFLOWS

from .mutants import Mutant
from .switched_rtl import VARIABLE

MISMATCH = 1


class BrokenRun(Exception):
    """The regression gave no verdict on a mutant."""


def files_of(dataflow: str, sources: dict[str, str]) -> set[str]:
    """At least those that its build is made from: a file is named for its module."""
    others = tuple(f"engine/{name}/" for name in DATAFLOWS if name != dataflow)
    own = [file for file in sources if not file.startswith(others)]
    unseen = {Path(file).stem: file for file in own if file.endswith(".sv")}
    files = [unseen.pop("weft_top")]
    for file in files:
        names = set(re.findall(r"\w+", sources[file])) & unseen.keys()
        files += [unseen.pop(name) for name in names]
    return {*files, *(file for file in own if file.endswith(".svh"))}


@dataclass(frozen=True)
class Build:
    flags: tuple[str, ...]
    cases: int
    files: set[str]


def read_builds(path: Path, sources: dict[str, str]) -> list[Build]:
    rows = enumerate(tomllib.loads(path.read_text())["builds"], 1)
    return [
        Build(
            (f"--dataflow={flow}", *pins.split(), f"--seed={seed}"), cases, files_of(flow, sources)
        )
        for seed, (flow, cases, pins) in rows
    ]


@dataclass(frozen=True)
class Regression:
    weft: Path
    rtl: Path
    jobs: int

    def first_failure(self, mutants: list[Mutant], build: Build, cases: range) -> int | None:
        with tempfile.TemporaryDirectory() as folder:
            flags = [*build.flags, f"--first={cases.start}", f"--count={len(cases)}"]
            flags += ["--max-failures=1", "--shrink=0", f"--jobs={self.jobs}", f"--out={folder}"]
            done = subprocess.run(
                [self.weft, "regress", f"--rtl={self.rtl}", *flags],
                env={**os.environ, VARIABLE: ",".join(mutant.name for mutant in mutants)},
                capture_output=True,
                text=True,
                errors="replace",
            )
            saved = re.findall(r"case-(\d+)", " ".join(os.listdir(folder)))
        if done.returncode == 0:
            return None
        if done.returncode != MISMATCH or not saved:
            raise BrokenRun(f"weft ended with status {done.returncode}:\n{done.stderr}")
        return min(map(int, saved))
