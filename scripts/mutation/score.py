"""Sets the verdicts beside the reasons for which mutants may survive."""

import tomllib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from .mutants import Mutant

LEAST_MUTANTS = 200
LEAST_PERCENT = 99


@dataclass(frozen=True)
class Reason:
    equivalent: bool  # it changes no transfer on a port, so it does not count
    text: str


def read_reasons(path: Path) -> dict[str, Reason]:
    tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    reasons = {}
    for heading, table in tables.items():
        if heading not in ("equivalent", "missed") or not isinstance(table, dict):
            raise ValueError(f"expected the table [equivalent] or [missed], not '{heading}'")
        for name, text in table.items():
            if not isinstance(text, str) or not text.strip() or name in reasons:
                raise ValueError(f"{name} must have exactly one reason")
            reasons[name] = Reason(heading == "equivalent", text)
    return reasons


def describe(mutant: Mutant) -> str:
    return (
        f"{mutant.name} rtl/{mutant.file}:{mutant.line} ({mutant.edit.kind})\n"
        f"  - {mutant.before}\n  + {mutant.after}"
    )


def verdict_of(is_caught: bool, reason: Reason | None) -> str:
    return "caught" if is_caught else "equivalent" if reason and reason.equivalent else "missed"


def changing(tally: Counter[str]) -> int:
    return tally["caught"] + tally["missed"]


def share(tally: Counter[str]) -> str:
    """Rounded down, so that a share below the limit never reads as the limit."""
    return f"{1000 * tally['caught'] // max(changing(tally), 1) / 10}%"


def print_table(rows: dict[str, Counter[str]]) -> None:
    width = max(map(len, rows))
    print(f"{'':{width}}  mutants  equivalent  missed  caught   share")
    for name, row in rows.items():
        print(
            f"{name:{width}}{row.total():9}{row['equivalent']:12}{row['missed']:8}"
            f"{row['caught']:8}{share(row):>8}"
        )


def print_score(caught: dict[Mutant, bool], reasons: dict[str, Reason]) -> list[str]:
    """Returns how it falls short. The enables' mutants are easy, so they cannot lift the others."""
    faults = []
    gates: dict[str, Counter[str]] = defaultdict(Counter)
    drawn: Counter[str] = Counter()
    for mutant, is_caught in caught.items():
        reason = reasons.get(mutant.name)
        verdict = verdict_of(is_caught, reason)
        (gates[mutant.gate] if mutant.gate else drawn)[verdict] += 1
        if is_caught and reason and reason.equivalent:
            faults.append(f"{mutant.name} is listed as equivalent, but was caught")
        if not is_caught:
            print(f"{describe(mutant)}\n  {verdict}: {reason.text if reason else 'NO REASON'}")
            faults += [] if reason else [f"{mutant.name} survived, and has no reason"]

    enables = sum(gates.values(), Counter[str]())
    whole = enables + drawn
    print_table({**gates, "all clock enables": enables, "drawn": drawn})
    print(
        f"{whole.total()} mutants in {len({mutant.file for mutant in caught})} files: "
        f"{whole['equivalent']} equivalent; "
        f"drawn: {drawn['caught']} of {changing(drawn)} caught ({share(drawn)}); "
        f"clock enables: {enables['caught']} of {changing(enables)} caught"
    )
    if drawn.total() < LEAST_MUTANTS:
        faults.append(f"fewer than {LEAST_MUTANTS} mutants were drawn")
    if 100 * drawn["caught"] < LEAST_PERCENT * changing(drawn):
        faults.append(f"under {LEAST_PERCENT}% of the drawn mutants were caught")
    if enables["missed"] or not enables["caught"]:
        faults.append("a fault in a clock enable was missed, or none was planted")
    return faults
