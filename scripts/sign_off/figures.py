"""Reads a step's figures from what its target printed."""

import re
from pathlib import Path

from sign_off.step import Figure, Reader


def matches(pattern: str, logs: list[Path]) -> list[re.Match[str]]:
    text = "\n".join(log.read_text(errors="replace") for log in logs)
    return list(re.finditer(pattern, text, re.MULTILINE))


def missing(pattern: str) -> Figure:
    return Figure(f"the log has no line like `{pattern}`", "", is_met=False)


def line(pattern: str, measured: str, limit: str, otherwise: str = "") -> Reader:
    r"""The last match. Both texts may name its groups, as in \1."""

    def read(logs: list[Path]) -> Figure:
        found = matches(pattern, logs)
        if not found:
            return Figure(otherwise, "") if otherwise else missing(pattern)
        return Figure(found[-1].expand(measured), found[-1].expand(limit))

    return read


def share(passed: int, total: int, measured: str) -> Figure:
    return Figure(f"{passed:,} of {total:,} {measured}", "all", 0 < passed == total)


def verdicts(measured: str) -> Reader:
    """Counts the lines that begin with a name, a time, and PASS or FAIL."""

    def read(logs: list[Path]) -> Figure:
        words = [found[1] for found in matches(r"^\S+ +[\d.]+ s  (PASS|FAIL)\b", logs)]
        return share(words.count("PASS"), len(words), measured)

    return read


def checks(measured: str) -> Reader:
    """Counts the lines of a shell test."""

    def read(logs: list[Path]) -> Figure:
        words = [found[1] for found in matches(r"^(ok|PASS|FAIL): ", logs)]
        return share(len(words) - words.count("FAIL"), len(words), measured)

    return read


def sums(unit: str, measured: str) -> Reader:
    """Adds up the last lines of several runs of `weft`, such as "3 of 4 layers passed"."""

    def read(logs: list[Path]) -> Figure:
        found = matches(rf"\b(\d+) of (\d+) {unit}s? passed", logs)
        return share(sum(int(one[1]) for one in found), sum(int(one[2]) for one in found), measured)

    return read
