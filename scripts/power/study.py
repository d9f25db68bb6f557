"""Everything that `make power` measures on one build."""

import json
from dataclasses import asdict
from pathlib import Path

from power import layers
from power.measure import Measurement, idle_after, measure, sampled
from synth.area import TOTAL, sizes_by_unit
from synth.builds import WORKLOADS, Build
from synth.options import Flow
from synth.replay import Bench
from synth.tools import write_lines

MOST_CYCLES = 10000  # of a layer, by default


class Study:
    def __init__(self, flow: Flow, build: Build, workloads: list[Path], most_cycles: int) -> None:
        """Without `workloads`, of the layers that the estimate is fitted to and judged on."""
        self.build, folder = build, flow.out / build.name
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(build, flow.netlist(build), flow.rtl, folder)
        self.size = sizes_by_unit(bench.netlist, flow.macros)[TOTAL]
        attends = build.attends()
        fitted = {} if workloads else layers.fitted(attends)
        if fitted:
            listed = [{"name": name, **keys} for name, keys in fitted.items()]
            write_lines(folder / "fitted.json", [json.dumps({"layers": listed})])
            workloads = [folder / "fitted.json", WORKLOADS / "netlist-power.yaml"]
            workloads += [WORKLOADS / "netlist-power-attention.yaml"] if attends else []
        self.workloads = workloads
        recordings = [one for path in workloads for one in bench.record_all(path, most_cycles)]
        shortest = min(recordings, key=lambda one: len(one.bits))
        ended = [idle_after(shortest)] if len(shortest.bits) < most_cycles else []
        found = measure(bench, flow.macros, [*map(sampled, recordings), *ended])

        self.fitted = {one.name: one for one in found[: len(fitted)]}
        self.named = found[len(fitted) : len(recordings)]
        self.idle = found[len(recordings) :]
        report = {"library": flow.library.name, "layers": list(map(asdict, found))}
        write_lines(folder / "power.json", [json.dumps(report, indent=1)])

    def at(self, density: float, mode: str) -> Measurement:
        return self.fitted[layers.sweep_name(density, mode)]

    def pe_saving(self) -> float:
        """Of `gate`, at the densities of AlexNet's conv3."""
        dense, gate = (self.fitted[f"conv3-{mode}"].energy("pe") for mode in ("dense", "gate"))
        return 1 - gate / dense
