"""The real steps fit the tree, and their readers can fall short."""

import json
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from dataflows import DATAFLOWS
from sign_off import figures, regression
from sign_off.steps import Settings, all_steps
from sign_off.tree import AREAS, area_of

STEPS = {
    step.name: step for step in all_steps(Settings(Path("build"), Path("logs"), None, None, 1))
}


def affected_by(path):
    return {name for name, step in STEPS.items() if area_of(path) in {None, *step.areas}}


class Steps(unittest.TestCase):
    def setUp(self):
        self.log = Path(self.enterContext(tempfile.TemporaryDirectory()), "a.log")

    def test_each_step_is_a_target_and_depends_on_its_makefile(self):
        for name, step in STEPS.items():
            self.assertLessEqual(step.areas, set(AREAS) - {"unread"})
            (makefile,) = [
                str(path)
                for path in Path("scripts/make").rglob("*.mk")
                if re.search(rf"^{name}:.*##", path.read_text(), re.MULTILINE)
            ]
            if step.jobs[0].command[0] == "make":
                self.assertIn(name, affected_by(makefile))

    def test_an_edit_repeats_what_it_can_change(self):
        self.assertEqual(affected_by("docs/verification.md"), set())
        self.assertEqual(affected_by("tests/mutation/survivors.toml"), {"mutate"})
        self.assertEqual(affected_by("rtl/weft_top.sv"), set(STEPS))
        self.assertEqual(set(STEPS) - affected_by("harness/weft.c"), {"formal", "formal-faults"})

    def test_a_file_in_a_linked_folder_of_data_counts(self):
        def stamps():
            steps = all_steps(Settings(Path("build"), Path("logs"), folder, None, 1))
            return {step.name: step.stamp for step in steps}

        folder = self.log.parent
        (folder / "elsewhere").mkdir()
        (folder / "data").mkdir()
        (folder / "data/models").symlink_to("../elsewhere")
        (folder / "elsewhere/a.tflite").write_text("old")
        before = stamps()
        (folder / "elsewhere/a.tflite").write_text("other")
        changed = {name for name, stamp in stamps().items() if stamp != before[name]}
        self.assertEqual(changed, {"coverage-c", "test-import", "test-programs"})

    def test_pages_that_tests_open_are_known(self):
        found = subprocess.check_output(["grep", "-rIoh", r"/docs/[a-z-]*\.md", "tests"], text=True)
        for page in found.split():
            self.assertEqual(area_of(page[1:]), "tested docs", page)

    def test_the_shards_are_enough_and_all_differ(self):
        commands = [job.command for job in STEPS["regress"].jobs]
        counts, seeds = ([one[one.index(f) + 1] for one in commands] for f in ("--count", "--seed"))
        self.assertGreaterEqual(sum(map(int, counts)), regression.LEAST_CASES)
        self.assertEqual(len(set(seeds)), len(seeds))

    def test_the_regression_needs_its_cases_and_networks_in_each_dataflow(self):
        def is_met(cases=100_000, failures=0, networks=1, names=DATAFLOWS):
            crosses = {name: {f"dataflow={name}": cases, "op=network": networks} for name in names}
            results = {"failures": failures, "coverage": {"dataflow": crosses}}
            regression.results_of(self.log).write_text(json.dumps(results))
            return regression.read_cases([self.log]).is_met

        self.assertTrue(is_met())
        for flaw in [{"cases": 9}, {"failures": 1}, {"networks": 0}, {"names": DATAFLOWS[1:]}]:
            self.assertFalse(is_met(**flaw), flaw)

    def test_counts_need_one_pass_and_no_failure(self):
        for read, good, bad in [
            (figures.verdicts("x"), "fifo    1.0 s  PASS  all\n", "pe   2.0 s  FAIL  no\n"),
            (figures.checks("x"), "ok: this\n", "FAIL: that\n"),
            (figures.sums("case", "x"), "1 of 1 case passed\n", "3 of 4 cases passed\n"),
        ]:
            for text, expected in [("", "0 of 0 x"), (good + bad, None), (good, "1 of 1 x")]:
                self.log.write_text(text)
                figure = read([self.log])
                self.assertEqual(figure.is_met, text == good)
                self.assertEqual(figure.measured, expected or figure.measured)
