"""Runs commands side by side, and leaves none of their processes behind."""

import contextlib
import ctypes
import os
import shlex
import signal
import time
from collections import defaultdict
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
GRACE_SECONDS = 10
STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def take_charge() -> None:
    """Orphans become our children, and each signal to stop becomes a KeyboardInterrupt."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for stop in STOPS:
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)


def start(command: tuple[str, ...], environment: dict[str, str], log: Path) -> int:
    log.write_text(f"$ {shlex.join(command)}\n")
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, log, os.O_WRONLY | os.O_APPEND, 0),
        (os.POSIX_SPAWN_DUP2, 1, 2),
    ]
    ignored_by_python = [signal.SIGPIPE, signal.SIGXFSZ]
    return os.posix_spawnp(
        command[0], command, environment, file_actions=streams, setsigdef=ignored_by_python
    )


def wait() -> tuple[int, int, float]:
    """The next child to end, its status, and the CPU time of it and its own children."""
    child, status, usage = os.wait4(-1, 0)
    return child, os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime


def descendants() -> list[int]:
    """Tests, model builds and Slurm all start groups of their own, so no group holds them all."""
    children = defaultdict(list)
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):  # it has ended
            fields = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2].split()
            children[int(fields[1])].append(int(name))
    family = [os.getpid()]
    for member in family:
        family += children.pop(member, [])
    return family[1:]


def end_all() -> None:
    for stop in STOPS:
        signal.signal(stop, signal.SIG_IGN)
    for ending in (signal.SIGTERM, signal.SIGKILL):
        told: set[int] = set()
        deadline = time.monotonic() + GRACE_SECONDS
        while (left := descendants()) and time.monotonic() < deadline:
            for process in set(left) - told:
                with contextlib.suppress(OSError):
                    os.kill(process, ending)
            told.update(left)
            time.sleep(0.05)
            with contextlib.suppress(ChildProcessError):
                while os.waitpid(-1, os.WNOHANG)[0]:
                    pass
