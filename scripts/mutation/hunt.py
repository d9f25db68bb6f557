"""Finds a failing case for each mutant.

Most of the time would go to survivors, which must pass every case. So all mutants that are still
alive run together, and only a case that fails is run again with fewer. A mutant is caught only if
the case fails with it alone and passes with none, so mutants that hide each other cannot raise
the score.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress

from .mutants import Mutant
from .regression import BrokenRun, Build
from .sites import Site

FIRST_CASE = 32  # the regression draws no network before it
# The builds take turns, as a mutant that one misses often falls in the first cases of another.
ROUND_ENDS = [8, 64, 256]
# As few runs as halving takes to find one culprit, and fewer if there are many.
PARTS = 4


def groups_of(mutants: list[Mutant]) -> list[list[Mutant]]:
    """Of two mutants in one expression only one can act, so they go into different groups."""
    seen: Counter[tuple[str, Site]] = Counter()
    groups = defaultdict(list)
    for mutant in mutants:
        seen[mutant.file, mutant.site] += 1
        groups[seen[mutant.file, mutant.site]].append(mutant)
    return list(groups.values())


def split(group: list[Mutant], parts: int) -> list[list[Mutant]]:
    return [group[first::parts] for first in range(min(parts, len(group)))]


def flags_of(build: Build, case: int) -> str:
    return " ".join([*build.flags, f"--first={case}", "--count=1"])


@dataclass(frozen=True)
class Hunt:
    first_failure: Callable[[list[Mutant], Build, range], int | None]
    builds: list[Build]
    jobs: int

    def culprits(self, group: list[Mutant], build: Build, case: int) -> list[Mutant]:
        """Those of a group that fails the case which also fail it alone."""

        def fails(mutants: list[Mutant]) -> bool:
            return self.first_failure(mutants, build, range(case, case + 1)) is not None

        if fails([]):
            raise BrokenRun(f"a case fails with no mutant on: {flags_of(build, case)}")
        found, failing = [], [group]
        with ThreadPoolExecutor(self.jobs) as pool:
            while failing:
                found += [suspects[0] for suspects in failing if len(suspects) == 1]
                parts = [part for many in failing if len(many) > 1 for part in split(many, PARTS)]
                failing = list(compress(parts, pool.map(fails, parts)))
        return found

    def catch(
        self, group: list[Mutant], build: Build, cases: range
    ) -> Iterator[tuple[Mutant, str]]:
        while group and cases and (case := self.first_failure(group, build, cases)) is not None:
            culprits = self.culprits(group, build, case)
            yield from ((mutant, flags_of(build, case)) for mutant in culprits)
            group = [mutant for mutant in group if mutant not in culprits]
            cases = range(case + 1, cases.stop)
            if not culprits:  # some fail only together, and would do so again
                for half in split(group, 2):
                    yield from self.catch(half, build, cases)
                return

    def verdicts(self, mutants: list[Mutant]) -> Iterator[tuple[Mutant, str]]:
        """Each mutant with the flags of a case that catches it, or with none."""
        alive = list(mutants)
        ends = [*ROUND_ENDS, max(build.cases for build in self.builds)]
        for start, end in zip([0, *ends], ends, strict=False):
            for build in self.builds:
                cases = range(FIRST_CASE + start, FIRST_CASE + min(end, build.cases))
                for group in groups_of([mutant for mutant in alive if mutant.file in build.files]):
                    for mutant, flags in self.catch(group, build, cases):
                        alive.remove(mutant)
                        yield mutant, flags
        yield from ((mutant, "") for mutant in alive)
