"""Runs the proofs of tests/formal/ with Yosys and ABC (docs/verification.md)."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import yosys

PROOFS = yosys.ROOT / "tests/formal"
WATCHERS = sorted(PROOFS.glob("watch/*.sv"))
SOLVER_SECONDS = 900

Build = dict[str, int]


class ProofError(Exception):
    """A proof, a cover or a broken copy did not come out as it must."""


@dataclass
class Proof:
    """NAME.sv, and the settings in NAME.toml beside it."""

    bench: Path
    reach: int
    faults: list[list[str]]
    builds: list[Build] = field(default_factory=lambda: [{}])
    real_gate: bool = False
    real_rams: bool = False

    @property
    def name(self) -> str:
        return self.bench.stem


# What each question to the solver keeps of a bench. A search for a cover or for a fault starts at
# power-up and keeps the real multiplier, so what it finds can happen.
QUESTIONS = {
    "induction": [
        "delete c:hints.* c:covers.*",
        "setattr -unset init w:*",
        "select -set products t:$mul a:src=*weft_mac.sv* %i",
        "select -assert-max 2 @products",
        "read_verilog -icells models/any_product.v",
        "techmap -map models/multiplier.v @products",
        "add -global_input choice 320",
        "flatten",
    ],
    "covers": ["delete r:FLAVOR=assert"],
    "faults": ["delete r:FLAVOR=assert c:claims.* %d c:covers.*"],
}


def write_model(proof: Proof, build: Build, question: str, rtl: Path, stem: Path) -> list[str]:
    """Writes STEM.aig, with an output for each check that the question asks, and names them."""
    gate = [] if proof.real_gate else ["--blackboxed-module weft_clock_gate"]
    reader = yosys.read_slang(
        proof.name,
        stem.parent,
        rtl=rtl,
        sources=[*WATCHERS, proof.bench],
        parameters=build,
        options=["--no-synthesis-define", *gate],
    )
    passes = [
        reader,
        "techmap -map models/gate.v t:weft_clock_gate",
        *QUESTIONS[question],
        "rename -src t:$check",  # those with no label
        f"hierarchy -top {proof.name}",
        f"cd {proof.name}",
        *([] if proof.real_rams else ["cutpoint t:$memrd* a:src=*weft_*ram.sv* %i"]),
        f"techmap -map models/check.v -D {question.upper()}",
        "opt_clean",
        "check -assert",
        "memory_collect",
        "memory_map",
        "dffunmap",
        # Where the gate is real, its clock is a signal like any other.
        "techmap -map models/step.v" + " w:clk_i %co1 t:$dlatch" * proof.real_gate,
        "select -assert-none t:$dff",  # which would be on a falling edge
        "delete -input w:clk_i",
        "connect -nomap -nounset -set clk_i 1'1",
        "opt_expr -keepdc",
        "opt_clean",
        "setundef -anyseq",
        "techmap",
        "setundef -undriven -anyseq",
        "aigmap",
        "cd",
        f"write_aiger -zinit -no-startoffset -ywmap {stem.name}.json {stem.name}.aig",
    ]
    stem.with_suffix(".ys").write_text("\n".join([*passes, ""]))
    stem.with_suffix(".vcd").unlink(missing_ok=True)
    yosys.run(passes, stem.parent)
    checks = json.loads(stem.with_suffix(".json").read_text())["asserts"]
    return [".".join(path).replace("\\", "") for path in checks]


def run_abc(stem: Path, commands: str) -> str:
    script = f"read_aiger {stem.name}.aig; fold; strash; {commands}"  # folds in the assumptions
    command: list[str | Path] = [yosys.abc(), "-s", "-c", script]
    log = subprocess.run(command, cwd=stem.parent, capture_output=True, text=True).stdout
    stem.with_suffix(".log").write_text(log)
    return log


def solve(stem: Path, checks: list[str], steps: int, *, every: bool = False) -> list[str]:
    """Returns the first check, or every one, that some inputs set off within that many steps."""
    if not checks:
        raise ProofError(f"{stem.name} has nothing to check")
    ending = "-a" if every else f"; write_cex -a {stem.name}.aiw"
    log = run_abc(stem, f"bmc3 -c -F {steps} -T {SOLVER_SECONDS} {ending}")
    found = [checks[int(index)] for index in re.findall(r"Output +(\d+) .*was asserted", log)]
    if not found and f"No output asserted in {steps} frames" not in log:
        raise ProofError(f"the solver gave no answer; see {stem.with_suffix('.log')}")
    return found


def induction_failures(stem: Path, assertions: list[str]) -> list[str]:
    """Kissat is the quicker to show that there is none, but does not say which one fails."""
    log = run_abc(stem, f"frames -F 2 -i; orpos; &get; &kissat -T {SOLVER_SECONDS}")
    return [] if "Result: Unsatisfiable" in log else solve(stem, assertions, 2)


def write_trace(stem: Path) -> Path:
    """Replays what the solver found, by way of Yosys's witness format."""
    names = json.loads(stem.with_suffix(".json").read_text())
    bits = [
        {**bit, "width": 1, "init_only": kind == "inits"}
        for kind in ("inputs", "seqs", "inits")
        for bit in names[kind]
    ]
    _, *steps = re.findall(r"^[01]+", stem.with_suffix(".aiw").read_text(), re.MULTILINE)
    witness = {
        "format": "Yosys Witness Trace",
        "clocks": [],
        "signals": bits,
        "steps": [{"bits": "".join(step[bit["input"]] for bit in bits[::-1])} for step in steps],
    }
    stem.with_suffix(".yw").write_text(json.dumps(witness))
    passes = stem.with_suffix(".ys").read_text().splitlines()
    yosys.run([*passes, f"sim -r {stem.name}.yw -vcd {stem.name}.vcd"], stem.parent)
    return stem.with_suffix(".vcd")


def prove(proof: Proof, rtl: Path, folder: Path) -> str:
    for index, build in enumerate(proof.builds):
        stem = folder / f"{proof.name}-{index}"
        assertions = write_model(proof, build, "induction", rtl, stem)
        if not any(name.startswith("claims.") for name in assertions):
            raise ProofError("it has no block named `claims`")
        if failed := induction_failures(stem, assertions):
            raise ProofError(f"induction fails at {failed[0]}; see {write_trace(stem)}")

    stem = folder / f"{proof.name}-covers"
    covers = write_model(proof, proof.builds[0], "covers", rtl, stem)
    if missed := set(covers) - set(solve(stem, covers, proof.reach, every=True)):
        raise ProofError(f"it may be empty: nothing reaches {', '.join(sorted(missed))}")
    return f"{len(assertions)} assertions proved, {len(covers)} covers reached"


def refute(proof: Proof, rtl: Path, folder: Path) -> str:
    caught = []
    for index, (module, text, replacement) in enumerate(proof.faults):
        copy = folder / "broken_rtl"
        shutil.copytree(rtl, copy, dirs_exist_ok=True)
        files = [path for path in yosys.file_list(copy)[0] if path.stem == module]
        if not files or files[0].read_text().count(text) != 1:
            raise ProofError(f"`{text}` must occur once in {module}")
        files[0].write_text(files[0].read_text().replace(text, replacement))
        stem = folder / f"{proof.name}-fault-{index}"
        claims = write_model(proof, proof.builds[0], "faults", copy, stem)
        if not (failed := solve(stem, claims, proof.reach)):
            raise ProofError(f"it holds with `{replacement}` for `{text}` in {module}")
        # The search has shown that the fault is real. The induction must see it too.
        stem = folder / f"{proof.name}-fault-{index}-induction"
        assertions = write_model(proof, proof.builds[0], "induction", copy, stem)
        if not induction_failures(stem, assertions):
            raise ProofError(f"induction proves `{replacement}` for `{text}` in {module}")
        caught.append(failed[0].removeprefix("claims."))
    return "broken copies fail at " + ", ".join(caught)


def lint(proof: Proof, rtl: Path, _folder: Path) -> str:
    waivers = ["-Wno-PINCONNECTEMPTY", "-Wno-UNUSEDSIGNAL"]  # a proof reads only some outputs
    command: list[str | Path] = ["verilator", "--lint-only", "-Wall", "--assert", *waivers]
    command += ["--top-module", proof.name, "-F", rtl / "weft.f", *WATCHERS, proof.bench]
    if subprocess.run(command).returncode != 0:
        raise ProofError("Verilator has warnings")
    return "clean"


TASKS: dict[str, Callable[[Proof, Path, Path], str]] = {
    "prove": prove,
    "refute": refute,
    "lint": lint,
}


def main() -> int:
    table = {path.stem: path for path in sorted(PROOFS.rglob("*.toml"))}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("proofs", nargs="*", metavar="PROOF", help=", ".join(table))
    parser.add_argument("--rtl", type=Path, default=yosys.RTL, help="another copy of rtl/")
    parser.add_argument("--out", type=Path, required=True, help="for models, logs and traces")
    arguments = parser.parse_args()
    for name in set(arguments.proofs) - set(table):
        parser.error(f"there is no proof '{name}'; there are: {', '.join(table)}")
    if not (arguments.rtl / "weft.f").is_file():
        parser.error(f"{arguments.rtl} is not a copy of rtl/")
    shutil.copytree(PROOFS / "models", arguments.out / "models", dirs_exist_ok=True)

    failures = 0
    for name in arguments.proofs or table:
        start = time.monotonic()
        try:
            proof = Proof(table[name].with_suffix(".sv"), **tomllib.loads(table[name].read_text()))
            verdict = "PASS  " + TASKS[arguments.task](proof, arguments.rtl, arguments.out)
        except (ProofError, yosys.YosysError, tomllib.TOMLDecodeError) as error:
            verdict = f"FAIL  {error}"
            failures += 1
        print(f"{name:<13} {time.monotonic() - start:5.1f} s  {verdict}", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
