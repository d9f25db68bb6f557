"""Draws the mutants. A draw follows from the seed and a line's text, so other edits leave it be."""

import hashlib
from collections import defaultdict
from dataclasses import dataclass

from .edits import Edit, find_edits
from .enables import enable_slips
from .sites import Site, called_by_constants, find_sites


@dataclass(frozen=True)
class Mutant:
    name: str
    file: str
    line: int
    before: str
    after: str
    site: Site
    edit: Edit
    gate: str  # the clock gate whose enable it breaks; empty for a drawn one


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def plain(line: str) -> str:
    return " ".join(line.split("//")[0].split())


def identity_of(file: str, source: str, at: int) -> tuple[str, str, int]:
    """Of the line that holds `at`: its text, and how many lines up to it have that text."""
    lines = [plain(line) for line in source[: (source + "\n").index("\n", at)].split("\n")]
    return file, lines[-1], lines.count(lines[-1])


def plant(file: str, source: str, site: Site, edit: Edit, gate: str = "") -> Mutant:
    identity = identity_of(file, source, edit.start)
    start = source.rfind("\n", 0, edit.start) + 1
    after = plain(source[start : edit.start] + edit.text + source[edit.end :].partition("\n")[0])
    line = source.count("\n", 0, start) + 1
    return Mutant(digest(identity, after)[:7], file, line, identity[1], after, site, edit, gate)


def lines_of(file: str, source: str, seed: int, constant: set[str]) -> list[tuple[str, Mutant]]:
    """One mutant for each line that can have any, behind the line's place in the draw."""
    by_start: dict[int, list[tuple[Site, Edit]]] = defaultdict(list)
    for site in find_sites(source, constant):
        for edit in find_edits(source, site):
            by_start[source.rfind("\n", 0, edit.start) + 1].append((site, edit))

    drawn = []
    for start, edits in by_start.items():
        identity = identity_of(file, source, start)
        site, edit = edits[int(digest(seed, "edit", identity), 16) % len(edits)]
        drawn.append((digest(seed, "line", identity), plant(file, source, site, edit)))
    return drawn


def draw_mutants(sources: dict[str, str], seed: int, count: int) -> list[Mutant]:
    """Those of the clock enables, and `count` others: each file's first in the draw goes ahead."""
    enables = {}
    for gate, file, site, edit in enable_slips(sources):
        mutant = plant(file, sources[file], site, edit, gate)
        enables[mutant.name] = mutant
    ranked = []
    constant = called_by_constants(sources.values())
    for file, source in sources.items():
        lines = sorted(lines_of(file, source, seed, constant), key=lambda pair: pair[0])
        lines = [(place, mutant) for place, mutant in lines if mutant.name not in enables]
        ranked += [(index > 0, place, mutant) for index, (place, mutant) in enumerate(lines)]
    ranked.sort(key=lambda entry: entry[:2])
    drawn = [mutant for *_, mutant in ranked[:count]]
    return sorted([*enables.values(), *drawn], key=lambda mutant: (mutant.file, mutant.line))
