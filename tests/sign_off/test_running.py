"""How the sign-off runs, judges and resumes, in a repository of its own."""

import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
COMMAND = [sys.executable, "-B", str(HERE / "fake_sign_off.py"), "--fuzz-seconds=1"]
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
ENVIRONMENT |= {"PYTHONPATH": str(HERE.parents[1] / "scripts"), "GIT_CONFIG_GLOBAL": os.devnull}
ALL = ["prove", "refute", "shard-0", "shard-1"]


class Running(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.git("init")
        self.write("build/ran", "")
        self.write("scripts/make/test.mk", "test:\n\t$(SUITE)\n")
        self.write("Makefile", "build/tool:\n\ttouch $@\n")
        self.commit(".gitignore", "/build/")

    def git(self, *words):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *words]
        return subprocess.run(
            command, cwd=self.root, env=ENVIRONMENT, check=True, capture_output=True, text=True
        ).stdout

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def commit(self, name, text="new"):
        self.write(name, text)
        self.git("add", ".")
        self.git("commit", "--message", name)

    def start(self, *words, **variables):
        self.write("build/ran", "")
        return subprocess.Popen(
            [*COMMAND, "--jobs", "1", *words],
            cwd=self.root,
            env=ENVIRONMENT | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def finish(self, process, status, ran):
        text = " ".join(process.communicate()[0].split())
        self.assertEqual(process.returncode, status, text)
        self.assertEqual((self.root / "build/ran").read_text().split(), ran)
        return text

    def expect(self, status, ran, *words, **variables):
        return self.finish(self.start(*words, **variables), status, ran)

    def test_a_pass_is_kept_until_its_files_or_settings_change(self):
        text = self.expect(0, ALL)
        self.assertIn("| prove | 7 things | 5 | pass |", text)
        self.assertIn("| extra | needs DATA | | skipped |", text)
        self.commit("docs/page.md")
        head = self.git("rev-parse", "--short=12", "HEAD").strip()
        self.assertIn(f"Commit {head} is signed off", self.expect(0, []))
        self.commit("harness/a.c")
        self.expect(0, ["shard-0", "shard-1"])
        self.commit("scripts/unheard_of.py")
        self.expect(0, ALL)
        self.write("build/data/cells.lib", "")
        self.expect(0, ["refute", "extra"], "--data=build", "--liberty=build/data/cells.lib")

    def test_only_what_failed_runs_again(self):
        self.write("build/shard-1.sh", "exit 1")
        text = self.expect(1, ALL)
        self.assertIn("| cases | 7 things | 5 | FAIL |", text)
        self.assertIn("NOT signed off. Still to pass: cases", text)
        self.write("build/shard-1.sh", "")
        self.expect(1, [], "--table")
        self.expect(0, ["shard-1"])

    def test_a_step_that_prints_no_figure_fails_and_runs_again(self):
        self.write("build/prove.sh", ": >build/sign-off/prove.log")
        self.assertIn("the log has no line like", self.expect(1, ["prove"], "prove"))
        self.write("build/prove.sh", "")
        self.expect(0, ["prove"], "prove")

    def test_a_table_for_other_settings_says_so_and_keeps_the_saved_one(self):
        self.write("build/cells.lib", "")
        self.expect(0, ALL, "--liberty=build/cells.lib")
        self.assertIn("| refute | ran on other files or settings |", self.expect(1, [], "--table"))
        self.assertIn("is signed off", (self.root / "build/sign-off/table.md").read_text())

    def test_an_edit_that_is_undone_during_a_run_voids_the_step(self):
        self.commit("harness/a.c")
        self.write("build/shard-0.sh", "echo bug >harness/a.c; git checkout harness/a.c")
        self.assertIn("Still to pass: cases", self.expect(1, ALL[:3]))

    def test_a_folder_that_is_no_clone_is_refused(self):
        (self.root / ".git").rename(self.root / "build/git")
        self.assertIn("not a git clone", self.expect(2, []))

    def test_picked_steps_run_whole_and_sign_nothing_off(self):
        self.write(
            "build/prove.sh", '[ -e build/tool ] && [ "$SUITE$MAKEFLAGS$CK_RUN_CASE" = --jobs=1 ]'
        )
        text = self.expect(0, ["prove"], "prove", SUITE="a", MAKEFLAGS="n", CK_RUN_CASE="b")
        self.assertIn("Still to pass: cases refute", text)
        self.assertIn("there is no step 'proof'", self.expect(2, [], "proof"))

    def test_a_picked_step_is_never_skipped(self):
        self.assertIn("the step 'extra' needs DATA", self.expect(2, [], "prove", "extra"))

    def test_uncommitted_files_are_refused_before_and_during_a_run(self):
        self.write("build/prove.sh", "mkdir -p tests/formal; touch tests/formal/new.sv")
        self.assertIn("Still to pass: prove refute", self.expect(1, ["prove", *ALL[2:]]))
        self.assertIn("commit or remove tests/formal/new.sv", self.expect(2, []))

    def test_steps_run_side_by_side_unless_they_share_a_folder(self):
        wait = "timeout 20 sh -c 'until grep -q shard-0 build/ran; do sleep 0.01; done'"
        self.write("build/prove.sh", f"{wait} && ! grep -q refute build/ran")
        process = self.start("--jobs", "2")
        self.assertIn("is signed off", process.communicate()[0])

    def test_a_signal_ends_all_processes_and_keeps_the_passes(self):
        daemon = "(setsid sleep 60 & echo $! >build/new); mv build/new build/daemon; sleep 60"
        self.write("build/shard-1.sh", daemon)
        process = self.start()
        while not (self.root / "build/daemon").exists() and process.poll() is None:
            time.sleep(0.01)
        second = subprocess.run(COMMAND, cwd=self.root, env=ENVIRONMENT, capture_output=True)
        process.terminate()
        self.assertIn("| unfinished |", self.finish(process, 130, ALL))
        self.assertIn(b"another one is running", second.stderr)
        self.assertFalse(Path("/proc", (self.root / "build/daemon").read_text().strip()).exists())
        self.write("build/shard-1.sh", "")
        self.expect(0, ["shard-1"])
