"""Puts all mutants into one copy of the RTL. WEFT_MUTANT names those that are on, with commas."""

import re
from collections import defaultdict

from .mutants import Mutant
from .sites import Site

PACKAGE = "weft_pkg.sv"
VARIABLE = "WEFT_MUTANT"
NAMES = rf"getenv(\"{VARIABLE}\")"


def is_on(mutant: Mutant) -> str:
    """Not one bit: Verilator 5.006 fails on a port that reduces to a variable of a package."""
    return f"mutant::on_{mutant.name} == 1"


def switch_of(mutant: Mutant) -> str:
    return rf'int on_{mutant.name} = $c32("({NAMES} && strstr({NAMES}, \"{mutant.name}\"))");'


def insertions(source: str, site: Site, mutants: list[Mutant]) -> list[tuple[int, str]]:
    """Text only goes in, and on the lines that are there, so messages keep their line numbers."""
    start, end = site.span
    found = []
    for mutant in mutants:
        edit = mutant.edit
        if edit.kind == "lost assignment":
            found += [(edit.start, f"begin if (!({is_on(mutant)})) "), (edit.end, " end ")]
        else:
            faulty = f"{source[start : edit.start]}{edit.text}{source[edit.end : end]}"
            faulty = " ".join(re.sub(r"//.*", "", faulty).split())
            found += [(start, f"{is_on(mutant)} ? ({faulty}) : ("), (end, ")")]
    return found


def switch_in(sources: dict[str, str], mutants: list[Mutant]) -> dict[str, str]:
    sites: dict[tuple[str, Site], list[Mutant]] = defaultdict(list)
    for mutant in mutants:
        sites[mutant.file, mutant.site].append(mutant)
    added: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for (file, site), own in sites.items():
        added[file] += insertions(sources[file], site, own)

    copy = dict(sources)
    for file, texts in added.items():
        for at, text in sorted(texts, reverse=True):
            copy[file] = copy[file][:at] + text + copy[file][at:]
    copy[PACKAGE] = (
        f"package mutant; {' '.join(map(switch_of, mutants))} endpackage {copy[PACKAGE]}"
    )
    return copy
