"""The check of coverage merges builds, and can fall short; folding keeps each bit's counter."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).parents[2] / "scripts/check_coverage.py"
FOLD = Path(__file__).parents[2] / "harness/sim/model/fold_coverage.sh"
NOW, WAS = "vlSelf->x", "vlSelf->__Vtogcov__x"
POINTS = "rtl/a.sv\t1\t1\tv_line/a\tblock\n" + "".join(
    f"rtl/a.sv\t2\t1\tv_toggle/a\tx[{bit}]\n" for bit in range(10)
)


def check(builds: list[str], exclusion: str = "", points: str = POINTS) -> int:
    """A build is a digit for the line, and one for each bit."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for index, hits in enumerate(builds):
            (folder / f"{index}.points").write_text(points)
            (folder / f"{index}.hits").write_bytes(bytes(map(int, hits)))
        (folder / "x.toml").write_text(exclusion and f"[[rtl-toggles]]\n{exclusion}")
        command = [sys.executable, "-B", str(CHECK), "rtl", name, f"{name}/x.toml"]
        return subprocess.run(command, capture_output=True).returncode


class Check(unittest.TestCase):
    def test_each_target_is_held(self) -> None:
        points = "".join(
            f"rtl/a.sv\t{line}\t1\t{page}/a\tx\n"
            for page in ("v_line", "v_toggle")
            for line in range(100)
        )
        for lines, toggles, status in (99, 92, 0), (98, 100, 1), (100, 91, 1):
            hits = ("1" * lines).ljust(100, "0") + ("1" * toggles).ljust(100, "0")
            self.assertEqual(check([hits], points=points), status)
        self.assertEqual(check([]), 1)

    def test_builds_are_merged(self) -> None:
        self.assertEqual(check(["11111000000", "00000111111"]), 0)

    def test_a_bit_is_one_point_where_its_directions_are_counted_apart(self) -> None:
        points = "rtl/a.sv\t1\t1\tv_line/a\tblock\n" + "".join(
            f"rtl/a.sv\t2\t1\tv_toggle/a\tx[{bit}]:{way}\n"
            for bit in range(2)
            for way in ("1->0", "0->1")
        )
        self.assertEqual(check(["10110"], points=points), 0)
        self.assertEqual(check(["11100"], points=points), 1)
        self.assertEqual(check(["11100"], "bits = '1'\nreason = 'r'", points), 0)

    def test_an_exclusion_must_be_true_and_have_a_reason(self) -> None:
        self.assertEqual(check(["11110111101"], "bits = '3'\nperiod = 5\nreason = 'r'"), 0)
        self.assertEqual(check(["11111111100"], "bits = '7-9'\nreason = 'r'"), 1)
        self.assertEqual(check(["11111111111"], "signals = 'y'\nreason = 'r'"), 1)
        self.assertEqual(check(["11111111100"], "bits = '8-9'"), 2)


def fold(tests: dict[int, str]) -> list[str]:
    """Folds Verilator's statement for each counter and its test of a bit."""
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "a.cpp"
        path.write_text(
            "".join(
                f"if ({test.replace('N', NOW).replace('W', WAS)}) {{\n"
                f"vlSymsp->__Vcoverage[{counter}].fetch_add(1, std::memory_order_relaxed);\n"
                f"{WAS} = next;\n}}\n"
                for counter, test in tests.items()
            )
            + "}\n"
        )
        subprocess.run(["sh", str(FOLD), str(path)], check=True)
        return path.read_text().replace(NOW, "N").replace(WAS, "W").splitlines()[:-1]


class Fold(unittest.TestCase):
    def test_neighbours_become_one_statement(self) -> None:
        masked = {5: "(8U & (N ^ W))", 6: "(0x10U & ((IData)(N) ^ (IData)(W)))"}
        self.assertEqual(fold(masked), ["WEFT_TOGGLES(N, 3, W, 3, 2, 5);"])
        shifted = {
            5: "(1U & ((IData)((N >> 0x29U)) ^ (W >> 9U)))",
            6: "(1U & ((IData)((N >> 0x2aU)) ^ (W >> 0xaU)))",
        }
        self.assertEqual(fold(shifted), ["WEFT_TOGGLES(N, 41, W, 9, 2, 5);"])

    def test_a_gap_in_the_bits_or_the_counters_ends_it(self) -> None:
        self.assertEqual(
            fold({5: "(1U & (N ^ W))", 6: "(4U & (N ^ W))", 8: "(8U & (N ^ W))"}),
            [f"WEFT_TOGGLES(N, {bit}, W, {bit}, 1, {at});" for bit, at in ((0, 5), (2, 6), (3, 8))],
        )

    def test_other_forms_stay(self) -> None:
        for test in "(1U & ((N ^ W) >> 2U))", "(1U & ((~ N) ^ W))", "(3U & (N ^ W))":
            self.assertEqual(
                fold({5: test}), [f"if ({test}) {{", "WEFT_COUNTS[5] = 1;", "W = next;", "}"]
            )
