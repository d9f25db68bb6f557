"""The sign-off, with steps that note their names in build/ran and then run a file of build/."""

import sys

from sign_off.__main__ import sign_off
from sign_off.figures import line
from sign_off.step import Job, Step


def step(name, jobs, minutes, area, **more):
    script = "echo $0 >>build/ran; echo 7 of it; [ ! -e build/$0.sh ] || . build/$0.sh"
    return Step(
        name,
        [Job(job, ("sh", "-c", script, job)) for job in jobs],
        minutes,
        [line(r"^(\d+) of it", r"\1 things", "5")],
        frozenset({area}),
        **more,
    )


def steps(settings):
    return [
        step("cases", ["shard-0", "shard-1"], 1, "c"),
        step("extra", ["extra"], 9, "c", is_further=True, lacks="" if settings.data else "DATA"),
        step("prove", ["prove"], 3, "proofs", folder="same", shares=("build/tool",)),
        step("refute", ["refute"], 2, "proofs", folder="same", stamp=str(settings.liberty)),
    ]


sys.exit(sign_off(steps))
