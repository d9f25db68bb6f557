"""The steps, in the order of the table."""

from dataclasses import dataclass
from pathlib import Path

from dataflows import DATAFLOWS
from sign_off import regression
from sign_off.figures import checks, line, sums, verdicts
from sign_off.step import Job, Reader, Step
from sign_off.tree import files_below, stamp_of

WEFT = frozenset({"rtl", "c"})
WORKLOADS = WEFT | {"workloads"}
SUITES = WORKLOADS | {"suites", "samples", "tested docs", "estimates", "slurm", "fuzz seeds"}
PROOFS = frozenset({"rtl", "yosys", "proofs"})
SYNTHESIS = WORKLOADS | {"yosys", "synthesis"}
ACTIVITY = WORKLOADS | {"yosys", "activity"}
IMPORTER = WORKLOADS | {"samples", "importer"}

TESTS = line(r"^(\d+) passed, (\d+) failed$", r"\1 tests passed, \2 failed", "0 failed")
PYTEST = line(r"^((?:\d+ \w+, )*\d+ \w+) in [\d.]+s", r"tests: \1", "0 failed")
UNITTEST = line(r"^Ran (\d+) tests? in .*\n\n(.*)", r"\1 tests: \2", "OK")
MUTANTS = [
    line(
        r" (\d+) equivalent; drawn: \d+ of (\d+) caught \(([\d.]+%)\)",
        r"\3 of \2 drawn mutants caught; \1 more are equivalent",
        "99%",
    ),
    line(r"clock enables: (\d+) of (\d+) caught", r"\1 of the \2 in clock enables", "all"),
]
NETLIST = [
    line(r"^  total +([\d.]+) +\d+ +(\d+) .* ([\d.]+)$", r"\1 mm² of logic, \3 of RAMs", ""),
    line(
        r"a path may take (\S+) MACs(?s:.*)critical path: (\S+ ns, \S+ MACs)",
        r"longest path: \2",
        r"\1 MACs",
    ),
    line(r"as the RTL in every cycle of (\d+) layers", r"netlist equals RTL on \1 layers", "all"),
]
SAVING = line(r"densities, gate saves the PEs ([-\d.]+%)", r"gating saves the PEs \1", "45%")
ESTIMATE = line(
    r"^\| Mean, and worst \| (\S+), (\S+) \|",
    r"reports' energy is \1 off, \2 at worst",
    "10%, 20%",
    otherwise="the estimate is for sg13g2 with its RAMs, and was not judged",
)
FUZZING = line(
    r"FUZZ_SECONDS=(\d+)(?s:.*)^fuzz: (\d+) readers, (\d+) runs, (\d+) failed",
    r"\4 of \2 readers failed, in \1 s each and \3 runs",
    "0",
)


def coverage(measure: str, points: str) -> Reader:
    return line(
        rf"^{measure}: \d+ of (\d+), ([\d.]+%), [a-zA-Z ]+ ([\d.]+%); ([\d.]+%) with no exclusions",
        rf"\2 of \1 {points}; \4 with no exclusions",
        r"\3",
    )


def long_suites() -> str:
    """The others do the same in `make test`."""
    sources = sorted(Path("tests").glob("*/test_*.c"))
    return " ".join(
        f"{path.parent.name}/{path.stem.removeprefix('test_')}"
        for path in sources
        if b"weft_runs_long_tests" in path.read_bytes()
    )


@dataclass(frozen=True)
class Settings:
    build: Path
    logs: Path
    data: Path | None
    liberty: Path | None
    fuzz_seconds: int

    def make(self, *words: str) -> tuple[str, ...]:
        return ("make", "--no-print-directory", f"BUILD={self.build}", *words)


def all_steps(settings: Settings) -> list[Step]:
    data, liberty = settings.data, settings.liberty
    data_files = [*files_below(data / "data"), *files_below(data / "workloads")] if data else []
    # The RAMs' files lie beside the library.
    cell_files = [liberty, *liberty.parent.glob("*.lib")] if liberty else []
    netlist = ["ARRAY=8x8", f"DATAFLOW={DATAFLOWS[0]}", *[f"LIBERTY={liberty}"] * bool(liberty)]
    yosys, importer = ("yosys-deps",), ("import", f"{settings.build}/venv/import/with-tests")

    def target(
        name: str,
        minutes: float,
        areas: frozenset[str],
        *readers: Reader,
        variables: list[str] | None = None,
        shares: tuple[str, ...] = (),
        folder: str = "",
        takes_data: bool = False,
        needs_data: bool = False,
        is_further: bool = False,
    ) -> Step:
        has_data = bool(data) and (takes_data or needs_data)
        command = settings.make(name, *variables or [], *[f"DATA={data}"] * has_data)
        stamp = stamp_of(data_files if has_data else cell_files if variables is netlist else [])
        lacks = "DATA" if needs_data and not data else ""
        jobs = [Job(name, command)]
        return Step(
            name, jobs, minutes, [*readers], areas, stamp, shares, folder, is_further, lacks
        )

    # fmt: off
    return [
        Step("regress", regression.shards(settings.build / "weft", settings.logs), 30,
             [regression.read_cases], WEFT),
        target("coverage-rtl", 15, WORKLOADS | {"coverage"},
               coverage("rtl-lines", "RTL lines"), coverage("rtl-toggles", "toggles")),
        target("coverage-c", 18, SUITES | ACTIVITY | {"coverage"},
               coverage("c-lines", "C lines"), TESTS,
               line(r"^sanitizers: (\d+) finding", r"\1 findings of the sanitizers", "0"),
               shares=("activity",), takes_data=True),
        target("mutate", 9, WEFT | {"mutation"}, *MUTANTS),
        target("formal", 2, PROOFS, verdicts("proofs hold"), shares=yosys, folder="formal"),
        target("formal-faults", 4, PROOFS, verdicts("proofs fail on each broken copy"),
               shares=yosys, folder="formal"),
        target("cross-check", 2, WORKLOADS | {"yosys", "cross-check"},
               verdicts("layers pass under Icarus"), shares=yosys),
        target("cross-check-verilator", 5, WORKLOADS | {"cross-check"},
               line(r"Verilator agrees with (\d.*)", r"against Verilator \1", ""),
               line(r"^(\d+) of (\d+) layers? changed", r"\1 of \2 layers differ", "0")),
        # One after the other, so that the second finds the first's mapping in the cache.
        target("synth", 8, SYNTHESIS, *NETLIST, variables=netlist, shares=yosys, folder="synth"),
        target("power", 3, SYNTHESIS | {"power", "estimates"}, SAVING, ESTIMATE,
               variables=netlist, shares=yosys, folder="synth"),
        target("fuzz", 7, IMPORTER | ACTIVITY | {"fuzzing", "fuzz seeds", "estimates"}, FUZZING,
               variables=[f"FUZZ_SECONDS={settings.fuzz_seconds}"], shares=("activity", *importer)),
        target("test-slurm", 1, WEFT | {"slurm"}, checks("checks pass")),
        target("test-install", 3, ACTIVITY | {"installing", "samples", "tested docs", "estimates"},
               checks("checks pass")),

        target("test-long", 4, SUITES | {"long tests"}, TESTS,
               variables=[f"SUITE={long_suites()}"], is_further=True),
        target("check-sizes", 1, WORKLOADS | {"long tests"},
               sums("(?:layer|case)", "layers and cases pass"), is_further=True),
        target("test-engine", 2, WORKLOADS | {"long tests", "samples"}, checks("checks pass"),
               is_further=True),
        target("test-units", 1, WEFT | {"long tests", "samples"}, sums("case", "cases pass"),
               is_further=True),
        target("test-activity-weft", 3, ACTIVITY, UNITTEST, shares=("activity",), is_further=True),
        target("test-import", 2, IMPORTER, PYTEST, shares=importer, folder="import",
               takes_data=True, is_further=True),
        target("test-programs", 2, IMPORTER, PYTEST, shares=importer, folder="import",
               needs_data=True, is_further=True),
    ]
    # fmt: on
