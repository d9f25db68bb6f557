"""What a step of the sign-off is."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    measured: str
    limit: str
    is_met: bool = True  # as far as the command's status does not tell


@dataclass(frozen=True)
class Job:
    """One command. Its pass is kept by itself, so a step of several goes on where it stopped."""

    name: str
    command: tuple[str, ...]


# From the logs of a step's jobs.
Reader = Callable[[list[Path]], Figure]


@dataclass(frozen=True)
class Step:
    name: str
    jobs: list[Job]
    minutes: float  # a rough CPU time, only to start the longest first
    readers: list[Reader]
    areas: frozenset[str]  # of the tree, which can change its result
    stamp: str = ""  # the state of what it reads outside the tree
    shares: tuple[str, ...] = ()  # make targets that other steps would build at the same time
    folder: str = ""  # jobs with the same one never run together
    is_further: bool = False  # starts after the others, and may be skipped
    lacks: str = ""  # the setting without which it is skipped
