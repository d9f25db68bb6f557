"""Runs the programs that the flow calls."""

import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

QUOTED_LINES = 12
POLL_SECONDS = 1


class SynthesisError(Exception):
    """A tool has failed; the message is for the user."""

    status = 3


class BadInput(SynthesisError):
    """A library or an option cannot be used."""

    status = 2


class DesignFault(SynthesisError):
    """The design cannot be mapped, or its netlist does not do what the RTL does."""

    status = 1


class CutShort(Exception):
    """A program was ended, because it had done all that was wanted of it."""


def output_of(process: "subprocess.Popen[str]", is_enough: Callable[[], bool] | None) -> str:
    while True:
        try:
            return process.communicate(timeout=POLL_SECONDS if is_enough else None)[0]
        except subprocess.TimeoutExpired:
            if is_enough and is_enough():
                process.terminate()
                process.communicate()
                raise CutShort from None


def run(command: list[str], folder: Path, is_enough: Callable[[], bool] | None = None) -> str:
    """Returns what the command prints. Scripts name files within `folder`, so need no quoting."""
    try:
        process = subprocess.Popen(
            command,
            cwd=folder,
            text=True,
            errors="replace",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
    except FileNotFoundError as error:
        raise SynthesisError(f"{command[0]} is not installed") from error
    with process:
        output = output_of(process, is_enough)
    if process.returncode != 0:
        last_words = "\n".join(output.splitlines()[-QUOTED_LINES:])
        error_type = {1: DesignFault, 2: BadInput}.get(process.returncode, SynthesisError)
        name = Path(command[0]).name
        raise (error_type if name == "weft" else SynthesisError)(f"{name} failed:\n{last_words}")
    return output


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Whole, or not at all."""
    draft = path.with_name(f"{path.name}.part")
    with draft.open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    draft.replace(path)
