"""Runs the jobs that have not passed yet."""

import sys
import time

from sign_off import processes
from sign_off.ledger import Ledger, Outcome
from sign_off.step import Job, Step
from sign_off.table import row_of

Task = tuple[Step, Job]


def say(text: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {text}", file=sys.stderr, flush=True)


def due_jobs(step: Step, ledger: Ledger) -> list[Job]:
    """If every job ended well and a figure still falls short, any of them may be the cause."""
    jobs = [job for job in step.jobs if not ledger.has_passed(step, job)]
    return jobs or ([] if row_of(step, ledger).is_enough else step.jobs)


def due_tasks(steps: list[Step], ledger: Ledger) -> list[Task]:
    ordered = sorted(steps, key=lambda step: (step.is_further, -step.minutes))
    return [(step, job) for step in ordered if not step.lacks for job in due_jobs(step, ledger)]


def run_tasks(tasks: list[Task], ledger: Ledger, environment: dict[str, str], slots: int) -> None:
    waiting = list(tasks)
    running: dict[int, Task] = {}
    while waiting or running:
        taken = {step.folder for step, _ in running.values() if step.folder}
        ready = next((task for task in waiting if task[0].folder not in taken), None)
        if ready and len(running) < slots:
            waiting.remove(ready)
            step, job = ready
            if not ledger.is_current(step):
                say(f"{job.name} does not start, as its files have changed")
                continue
            ledger.forget(job)
            running[processes.start(job.command, environment, ledger.log(job))] = ready
            say(f"{job.name} started")
            continue
        child, status, seconds = processes.wait()
        if child not in running:  # an orphan
            continue
        step, job = running.pop(child)
        ending = "does not count, as its files have changed"
        if ledger.is_current(step):
            ledger.record(step, job, Outcome(status, seconds))
            ending = f"FAILED; see {ledger.log(job)}" if status else "ended well"
        done = len(tasks) - len(waiting) - len(running)
        say(f"{job.name} {ending} ({seconds / 60:.1f} CPU-minutes; {done} of {len(tasks)} jobs)")
