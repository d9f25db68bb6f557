"""Runs every long target on one commit, and prints one table. A pass is kept while it holds."""

import argparse
import fcntl
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from sign_off import processes
from sign_off.ledger import Ledger
from sign_off.runner import Task, due_tasks, run_tasks, say
from sign_off.step import Step
from sign_off.steps import Settings, all_steps
from sign_off.table import row_of, table_lines, verdict
from sign_off.tree import Tree

SHORT, BAD_INPUT, ENVIRONMENT, INTERRUPTED = 1, 2, 3, 130
COMPILING = ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS", "WARNINGS")
KEPT = {*COMPILING, "HOME", "PATH", "WEFT_CACHE"}


def whole_environment() -> dict[str, str]:
    """Without anything that could narrow a target, such as SUITE, ARGS or CK_RUN_CASE."""
    makefiles = "".join(path.read_text() for path in Path("scripts/make").rglob("*.mk"))
    variables = {*re.findall(r"\$\(([A-Z_]+)\)", makefiles), "MFLAGS"}
    prefixes = ("MAKE", "GNUMAKE", "WEFT_", "CK_", "PYTEST_", "PYTHONPATH")
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in KEPT or not (name in variables or name.startswith(prefixes))
    }
    return environment | {"CK_TIMEOUT_MULTIPLIER": "4"}  # steps share the cores


def describe_tools() -> str:
    commands = [["verilator", "--version"], ["g++", "--version"]]
    versions = [subprocess.check_output(command, text=True).splitlines()[0] for command in commands]
    flags = [f"{name}={os.environ[name]}" for name in COMPILING if name in os.environ]
    return "; ".join(versions + flags)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="sign_off", description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help="by default, all")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--data", type=Path, help="the folder of the outside cases")
    parser.add_argument("--liberty", type=Path, help="the cell library")
    parser.add_argument("--fuzz-seconds", type=int, required=True)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--table", action="store_true", help="run nothing")
    arguments = parser.parse_args()
    if min(arguments.jobs, arguments.fuzz_seconds) < 1:
        parser.error("JOBS and FUZZ_SECONDS must be at least 1")
    if arguments.data and not (arguments.data / "data").is_dir():
        parser.error(f"DATA={arguments.data} is not the folder that holds data/ and workloads/")
    if arguments.liberty and not arguments.liberty.is_file():
        parser.error(f"LIBERTY={arguments.liberty} is not a file")
    return arguments


def refuse(reason: str) -> int:
    print(f"sign-off: {reason}", file=sys.stderr)
    return BAD_INPUT


def run(tasks: list[Task], ledger: Ledger, settings: Settings, slots: int) -> None:
    environment = whole_environment() | {"MAKEFLAGS": f"--jobs={slots}"}
    if shared := sorted({target for step, _ in tasks for target in step.shares}):
        # What fails here fails again in the steps that need it, and the others can still run.
        say("installing what several steps share")
        command = settings.make("--keep-going", *shared)
        installer = processes.start(command, environment, ledger.folder / "shared-tools.log")
        os.waitpid(installer, 0)
    run_tasks(tasks, ledger, environment, slots)


def sign_off(list_steps: Callable[[Settings], list[Step]]) -> int:
    arguments = parse_arguments()
    data, liberty = (path and path.resolve() for path in (arguments.data, arguments.liberty))
    logs = arguments.build / "sign-off"
    settings = Settings(arguments.build, logs, data, liberty, arguments.fuzz_seconds)
    steps = list_steps(settings)
    names = [step.name for step in steps]
    if unknown := [name for name in arguments.steps if name not in names]:
        return refuse(f"there is no step '{unknown[0]}'; there are: {' '.join(names)}")
    picked = [step for step in steps if step.name in (arguments.steps or names)]
    for step in picked:
        if step.lacks and step.name in arguments.steps:
            return refuse(f"the step '{step.name}' needs {step.lacks}")
    if subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, check=False).returncode:
        return refuse("only a commit can be signed off, and this folder is not a git clone")
    tree = Tree()
    if tree.uncommitted:
        files = ", ".join([*tree.uncommitted][:5]) + ", ..." * (len(tree.uncommitted) > 5)
        return refuse(f"only a commit can be signed off; commit or remove {files}")

    logs.mkdir(parents=True, exist_ok=True)
    ledger = Ledger(logs, tree, describe_tools())
    was_interrupted = False
    if not arguments.table:
        try:
            fcntl.flock(os.open(logs, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return refuse(f"another one is running in {logs}; TABLE=1 shows its state")
        try:
            processes.take_charge()
            run(due_tasks(picked, ledger), ledger, settings, arguments.jobs)
        except KeyboardInterrupt:
            was_interrupted = True
        finally:
            processes.end_all()

    rows = [row_of(step, ledger) for step in steps]
    library = liberty.name if liberty else "the default library"
    heading = f"With {'' if data else 'no '}DATA and {library}; {ledger.tools}"
    text = "\n".join([heading, "", *table_lines(rows), "", verdict(rows, tree.commit), ""])
    if not arguments.table:
        (logs / "table.md").write_text(text)
    print(text, end="")
    if was_interrupted:
        return INTERRUPTED
    return 0 if all(row.is_enough for row in rows if row.step in picked) else SHORT


if __name__ == "__main__":
    try:
        sys.exit(sign_off(all_steps))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"sign-off: {error}", file=sys.stderr)
        sys.exit(ENVIRONMENT)
