"""Builds of weft_top, named as `weft` names them."""

import json
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yosys
from synth.tools import BadInput, run

TOP = "weft_top"
WORKLOADS = yosys.ROOT / "tests/workloads"
ANY_LAYER = {"name": "any", "op": "matmul", "a": {"shape": [1, 1]}, "b": {"shape": [1, 1]}}

Json = dict[str, Any]


@dataclass(frozen=True)
class Build:
    weft: Path
    dataflow: str
    array: str
    options: tuple[str, ...] = ()  # further ones of `weft run`, such as `buffer-size=4096`
    engine: Path | None = None  # the folder of an outside one, whose name is then `dataflow`

    @property
    def name(self) -> str:
        return (
            "-".join([self.dataflow, self.array, *self.options]).replace("=", "-").replace("/", "-")
        )

    def run(
        self,
        workloads: list[Path],
        flags: list[str],
        folder: Path,
        is_enough: Callable[[], bool] | None = None,
    ) -> list[Json]:
        """Returns the layers of the report."""
        hardware = ["--array", self.array]
        hardware += (
            ["--engine", str(self.engine.absolute())]
            if self.engine
            else ["--dataflow", self.dataflow]
        )
        hardware += [word for option in self.options for word in f"--{option}".split("=", 1)]
        files = [str(path.absolute()) for path in workloads]
        command = [str(self.weft.absolute()), "run", *files, *hardware, *flags]
        run([*command, "--json", "report.json", "--jobs", "1"], folder, is_enough)
        return list(json.loads((folder / "report.json").read_bytes())["layers"])

    def plan(self, workload: Path) -> list[Json]:
        """The golden model's report."""
        with tempfile.TemporaryDirectory() as name:
            return self.run([workload], ["--model", "golden"], Path(name))

    def attends(self) -> bool:
        try:
            return bool(self.plan(WORKLOADS / "netlist-attention.yaml"))
        except BadInput:
            return False

    def describe(self) -> tuple[dict[str, int], Json]:
        """The top's parameters, and the report of a layer on it."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "any.json").write_text(json.dumps({"layers": [ANY_LAYER]}))
            (report,) = self.run(
                [folder / "any.json"], ["--model", "golden", "--export", "."], folder
            )
            return json.loads((folder / "any.job.json").read_bytes())["parameters"], report


def outside_build(weft: Path, folder: Path, array: str, options: tuple[str, ...]) -> Build:
    name = Build(weft, "", array, options, folder).describe()[1]["engine"]["name"]
    return Build(weft, name, array, options, folder)


def engine_sources(folder: Path) -> list[Path]:
    """What `weft` compiles of an outside engine, packages first."""
    names = [path.relative_to(folder) for path in folder.rglob("*") if path.suffix in (".sv", ".v")]
    names.sort(key=lambda name: (not name.name.endswith("_pkg.sv"), name))
    return [
        folder / name
        for name in names
        if name.parts[0] != "probes" and not any(part.startswith(".") for part in name.parts)
    ]


def engine_defines(engine: Json) -> list[str]:
    """From a report's `engine`."""
    wide = ["WEFT_OUTSIDE_DRAINS_WIDE"] if engine["wide-drain"] else []
    return [f"WEFT_OUTSIDE_ENGINE={engine['top']}", *wide]
