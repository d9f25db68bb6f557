"""Keeps how each job ended, for as long as all that it followed from stays the same."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from sign_off.step import Job, Step
from sign_off.tree import Tree


@dataclass(frozen=True)
class Outcome:
    status: int
    seconds: float  # of CPU time


@dataclass(frozen=True)
class Ledger:
    folder: Path
    tree: Tree
    tools: str  # their versions and flags

    def log(self, job: Job) -> Path:
        return self.folder / f"{job.name}.log"

    def entry(self, job: Job) -> Path:
        return self.folder / f"{job.name}.outcome.json"

    def key(self, step: Step, job: Job) -> str:
        causes = [job.command, self.tools, step.stamp, self.tree.state_of(step.areas)]
        return hashlib.sha256(json.dumps(causes).encode()).hexdigest()

    def outcome(self, step: Step, job: Job) -> Outcome | None:
        try:
            entry = json.loads(self.entry(job).read_bytes())
            outcome: Outcome = Outcome(**entry[self.key(step, job)])
        except (FileNotFoundError, ValueError, KeyError):
            return None
        return outcome if self.log(job).exists() else None

    def has_passed(self, step: Step, job: Job) -> bool:
        outcome = self.outcome(step, job)
        return outcome is not None and outcome.status == 0

    def forget(self, job: Job) -> None:
        for path in self.folder.glob(f"{job.name}.*"):
            path.unlink()

    def is_current(self, step: Step) -> bool:
        """Whether the step's files are still as when the run began."""
        return Tree().history_of(step.areas) == self.tree.history_of(step.areas)

    def record(self, step: Step, job: Job, outcome: Outcome) -> None:
        self.entry(job).write_text(json.dumps({self.key(step, job): asdict(outcome)}))
