"""The result, as a Markdown table."""

from dataclasses import dataclass

from sign_off.ledger import Ledger
from sign_off.step import Figure, Step

HEADINGS = ["Step", "Measured", "Limit", "Result", "CPU min"]


@dataclass(frozen=True)
class Row:
    step: Step
    result: str
    figures: list[Figure]
    seconds: float = 0

    @property
    def is_enough(self) -> bool:
        return self.result == "pass" or (self.result == "skipped" and self.step.is_further)


def row_of(step: Step, ledger: Ledger) -> Row:
    if step.lacks:
        return Row(step, "skipped", [Figure(f"needs {step.lacks}", "")])
    ended = {job: outcome for job in step.jobs if (outcome := ledger.outcome(step, job))}
    if not ended:
        ran = any(ledger.entry(job).exists() for job in step.jobs)
        return Row(step, "not run", [Figure("ran on other files or settings" * ran, "")])
    figures = [read([ledger.log(job) for job in ended]) for read in step.readers]
    failed = [job for job, outcome in ended.items() if outcome.status != 0]
    figures += [Figure(f"see {ledger.log(job)}", "") for job in failed[:1]]
    if not failed and len(ended) < len(step.jobs):
        result = "unfinished"
    else:
        result = "FAIL" if failed or not all(figure.is_met for figure in figures) else "pass"
    return Row(step, result, figures, sum(outcome.seconds for outcome in ended.values()))


def table_lines(rows: list[Row]) -> list[str]:
    cells = [HEADINGS]
    for row in rows:
        first, *others = row.figures
        minutes = f"{row.seconds / 60:.1f}" if row.seconds else ""
        cells.append([row.step.name, first.measured, first.limit, row.result, minutes])
        cells += [
            ["", figure.measured, figure.limit, "", ""] for figure in others if figure.measured
        ]
    cells = [[cell.replace("|", r"\|") for cell in line] for line in cells]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths[:-1]] + [":".rjust(widths[-1], "-")])
    return [
        f"| {' | '.join([*map(str.ljust, line[:-1], widths), line[-1].rjust(widths[-1])])} |"
        for line in cells
    ]


def verdict(rows: list[Row], commit: str) -> str:
    minutes = sum(row.seconds for row in rows) / 60
    if open_steps := [row.step.name for row in rows if not row.is_enough]:
        return f"Commit {commit} is NOT signed off. Still to pass: {' '.join(open_steps)}"
    return f"Commit {commit} is signed off, in {minutes:.0f} CPU-minutes."
