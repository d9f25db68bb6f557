"""Measures the energy and the clock edges of the whole netlist, while it runs layers."""

import sys
from pathlib import Path

from dataflows import DATAFLOWS
from power import estimate
from power.study import MOST_CYCLES, Study
from power.tables import print_comparison, print_errors, print_layers, print_sweep
from synth.fitting import is_estimated, require_estimated
from synth.options import Flow, exit_with, shared_options

EYERISS_SAVING = 0.45
FITTED_ARRAY = "8x8"


def shortfalls(study: Study, is_held_to_target: bool) -> list[str]:
    saving, stopped = study.pe_saving(), study.fitted["no-weights"].energy("pe", "macs")
    print(f"\nAt AlexNet conv3's densities, gate saves the PEs {saving:.1%}.")
    found = []
    if is_held_to_target and saving < EYERISS_SAVING:
        found.append(f"gate saves the PEs {saving:.1%}, not Eyeriss's {EYERISS_SAVING:.0%}")
    if stopped > 0:
        found.append(f"a stopped multiplier switches, for {stopped:.3g} pJ")
    return found


def misses(errors: list[float]) -> list[str]:
    mean, worst = sum(map(abs, errors)) / len(errors), max(map(abs, errors))
    if mean <= estimate.MOST_MEAN_ERROR and worst <= estimate.MOST_ERROR:
        return []
    return [f"the estimate is {mean:.0%} off in the mean, and {worst:.0%} at worst"]


def main() -> int:
    parser = shared_options("power", __doc__, array=FITTED_ARRAY)
    parser.add_argument("--workload", nargs="+", type=Path, default=[], help="measure these layers")
    parser.add_argument("--cycles", type=int, default=MOST_CYCLES, help="sample a longer layer")
    parser.add_argument("--write", action="store_true", help="fit the built-in table anew")
    arguments = parser.parse_args()
    is_fitted_run = arguments.array == FITTED_ARRAY and not (arguments.set or arguments.workload)
    if arguments.write and not is_fitted_run:
        parser.error(f"the table is fitted to its own layers, on the default {FITTED_ARRAY} build")
    if arguments.cycles < 1:
        parser.error("--cycles must be at least 1")
    flow, failures, studies = Flow(arguments), [], []
    if arguments.write:
        require_estimated(flow)
    for build in flow.builds:
        print(f"\n## {build.name}", flush=True)
        study = Study(flow, build, arguments.workload, arguments.cycles)
        print_layers(study.named + study.idle)
        if study.fitted:
            studies.append(study)
            print_sweep(study)
            is_default = build.dataflow == DATAFLOWS[0]
            failures += [f"{build.name}: {text}" for text in shortfalls(study, is_default)]
        if is_estimated(flow) and not (arguments.write or build.describe()[1]["energy"]):
            print(f"\n{build.dataflow} has no estimate to judge: `make power-table` fits one.")
        elif is_estimated(flow):
            entries = estimate.fit_entries(study) if arguments.write else {}
            errors = estimate.errors(study, entries or estimate.UNSCALED_TABLE)
            print_errors(errors)
            if entries:
                print(f"\nWrote {estimate.write_entries(study, entries)}")
            if is_fitted_run:
                failures += [f"{build.name}: {text}" for text in misses(list(errors.values()))]
    if len(studies) > 1:
        print_comparison(studies)
    for failure in failures:
        print(f"power: {failure}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    exit_with("power", main)
