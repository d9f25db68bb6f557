"""Imports damaged copies of the tests' models. Usage: fuzz_importer.py INPUT SECONDS

INPUT takes each copy in turn, and its ending picks the models. The copies are the same in every
run. Each must be imported, or be refused with a message and no output.
"""

import importlib
import os
import random
import resource
import shutil
import signal
import sys
import time
import traceback
from pathlib import Path

from importer import cli

MODELS = Path(__file__).parents[1] / "cases" / "models"
WORDS = (0, 1, 2, 3, 0x7F, 0xFF, 0xFFFF, 0x7F800000, 0x7FC00000, 0x7FFFFFFF, 0xFFFFFFFF)
MOST_SECONDS, MOST_BYTES = 10, 2 << 30


def damaged(content, draw):
    """Most changes keep the length, as both formats are refused at once if that is wrong."""
    content = bytearray(content)
    for _ in range(draw.choice((1, 1, 2, 3))):
        at, kind = draw.randrange(len(content)), draw.random()
        if kind < 0.4:
            content[at] ^= 1 << draw.randrange(8)
        elif kind < 0.7:
            content[at] = draw.randrange(10)
        elif kind < 0.97:
            at -= at % 4
            content[at : at + 4] = draw.choice(WORDS).to_bytes(4, "little")
        else:
            del content[at + 1 :]
    return content


def status_of(arguments, log):
    """Imports in a child, which spares starting Python. A signal gives a negative status."""
    child = os.fork()
    if child:
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 1
    try:
        with log.open("w") as stream:
            os.dup2(stream.fileno(), sys.stdout.fileno())
            os.dup2(stream.fileno(), sys.stderr.fileno())
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS + 1))
        signal.alarm(6 * MOST_SECONDS)
        sys.argv[1:] = map(str, arguments)
        status = cli.main()
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(status)


def main():
    path, seconds = Path(sys.argv[1]), float(sys.argv[2])
    importlib.import_module(f"importer.{path.suffix[1:]}_model")
    importlib.import_module("importer.workload")
    models = sorted(MODELS.glob(f"*/model{path.suffix}"))
    out, log = path.with_name("out"), path.with_name("printed.txt")
    end, runs, imported = time.monotonic() + seconds, 0, 0
    while time.monotonic() < end:
        model = models[runs % len(models)]
        path.write_bytes(damaged(model.read_bytes(), random.Random(runs)))
        inputs = sorted(set(model.parent.glob("*.npy")) - set(model.parent.glob("expected*")))
        named = [f"{file.stem}={file}" for file in inputs] if len(inputs) > 1 else inputs
        status = status_of([path, "--out", out, *(f"--input={word}" for word in named)], log)
        printed = log.read_text(errors="replace")
        is_refused = status == cli.BAD_INPUT or (
            status == cli.BAD_ENVIRONMENT and ("memory" in printed or "allocate" in printed)
        )
        if not (status == 0 or (is_refused and not out.exists())):
            sys.exit(f"{printed}ERROR: status {status} for copy {runs}, of {model}")
        shutil.rmtree(out, ignore_errors=True)
        runs, imported = runs + 1, imported + (status == 0)
    if not imported:
        sys.exit("ERROR: every copy was refused")
    print(f"{imported} were imported\nDone {runs} runs in {seconds:g} second(s)")


if __name__ == "__main__":
    main()
