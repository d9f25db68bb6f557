"""The mutants are the intended ones, and the score can fall short."""

import contextlib
import io
import re
import unittest
from collections.abc import Callable
from dataclasses import replace

from mutate import read_rtl
from mutation.hunt import Hunt
from mutation.mutants import Mutant, draw_mutants
from mutation.regression import BrokenRun, Build
from mutation.score import Reason, print_score
from mutation.switched_rtl import switch_in


def all_mutants(source: str) -> set[str]:
    return {m.after for seed in range(200) for m in draw_mutants({"a.sv": source}, seed, 99)}


class Edits(unittest.TestCase):
    def test_a_condition_loses_each_term(self) -> None:
        self.assertEqual(
            all_mutants("assign x = !a || f(b) && c;"),
            {
                f"assign x = {value};"
                for value in (
                    "a || f(b) && c",
                    "!a && f(b) && c",
                    "!a || f(b) || c",
                    "1'b0 || f(b) && c",
                    "!a || 1'b0",
                    "!a || 1'b1 && c",
                    "!a || f(b) && 1'b1",
                )
            },
        )

    def test_widths_and_places_stay(self) -> None:
        self.assertEqual(
            all_mutants("s.x[i] <= {2{4'(a[3*i+:4]), 4'd2}};"),
            {";", "s.x[i] <= {2{4'(a[3*i+:4]), 4'd3}};"},
        )

    def test_each_field_of_a_pattern_is_a_site(self) -> None:
        self.assertEqual(
            all_mutants("s <= '{x: a + f(b, c), y: '{d, !e}, default: '0};"),
            {
                ";",
                "s <= '{x: a - f(b, c), y: '{d, !e}, default: '0};",
                "s <= '{x: a + f(b, c), y: '{d, e}, default: '0};",
                "s <= '{x: a + f(b, c), y: '{d, !e}, default: '1};",
            },
        )

    def test_what_is_not_run_stays(self) -> None:
        source = """localparam int A = 1 + 2;  // x = a + b;
            function automatic int bits(int count); return count + 1; endfunction
            function automatic traits_t traits(build_t build); return build.rows + 1; endfunction
            function automatic logic [3:0] share(int row); return row + 1; endfunction
            localparam logic [3:0] Share = share(2);
            if (r == 0) begin : g_first end
            `WEFT_ASSERT(a && b, "x = 1;")"""
        self.assertEqual(all_mutants(source), set())

    def test_other_lines_do_not_move_a_draw(self) -> None:
        line = "assign x = a + b - 1;\n"
        alone = draw_mutants({"a.sv": line}, 1, 9)
        behind = draw_mutants({"a.sv": "assign y = !c;\n" + line}, 1, 9)
        self.assertEqual((alone[0].name, 2), (behind[1].name, behind[1].line))

    def test_the_original_stands_beside_its_mutant(self) -> None:
        sources = {"a.sv": "assign x = a + b;", "weft_pkg.sv": "endpackage"}
        (mutant,) = draw_mutants(sources, 1, 9)
        self.assertEqual(
            switch_in(sources, [mutant])["a.sv"],
            f"assign x = mutant::on_{mutant.name} == 1 ? (a - b) : (a + b);",
        )


class Enables(unittest.TestCase):
    def test_an_enable_is_followed_to_its_logic(self) -> None:
        sources = {
            "top.sv": "weft_b u_b (.on_o(on));\nweft_clock_gate u_gate (\n.enable_i(on));",
            "weft_b.sv": "assign on_o = a || b;\nassign b = c && d;\nassign other = c && d;",
        }
        self.assertEqual(
            {mutant.after for mutant in draw_mutants(sources, 1, 0) if mutant.gate == "top.u_gate"},
            {
                ".enable_i(1'b1));",
                ".enable_i(1'b0));",
                "assign on_o = a && b;",
                "assign on_o = 1'b0 || b;",
                "assign on_o = a || 1'b0;",
                "assign b = 1'b1 && d;",
                "assign b = c && 1'b1;",
            },
        )

    def test_every_gate_of_the_rtl_gets_mutants(self) -> None:
        sources = read_rtl()
        gates = re.findall(r"\bweft_clock_gate\s+u_\w+\s*\(", "".join(sources.values()))
        mutants = draw_mutants(sources, 1, 0)
        for kind in ("stuck on", "stuck off", "lost term"):
            self.assertEqual(len({m.gate for m in mutants if m.edit.kind == kind}), len(gates))


class Hunting(unittest.TestCase):
    def caught(self, fails: Callable[[set[int], int], bool]) -> dict[int, str]:
        """Mutants go by their lines. Of the two on lines 1 and 2 only the first can act."""
        source = "assign x = a + b\n + c;\n" + "assign y = a + b;\n" * 18

        def first_failure(mutants: list[Mutant], _: Build, cases: range) -> int | None:
            lines = {mutant.line for mutant in mutants}
            lines -= {2} if 1 in lines else set()
            return next((case for case in cases if fails(lines, case)), None)

        hunt = Hunt(first_failure, [Build((), 400, {"a.sv"})], 1)
        verdicts = list(hunt.verdicts(draw_mutants({"a.sv": source}, 1, 99)))
        self.assertEqual(sorted(mutant.line for mutant, _ in verdicts), list(range(1, 21)))
        return {mutant.line: flags.split()[0] for mutant, flags in verdicts if flags}

    def test_each_mutant_gets_its_own_first_case(self) -> None:
        first = {2: 50, 3: 32, 4: 32, 9: 431, 10: 432}
        self.assertEqual(
            self.caught(lambda on, case: any(first.get(line) == case for line in on)),
            {2: "--first=50", 3: "--first=32", 4: "--first=32", 9: "--first=431"},
        )

    def test_a_failure_of_two_together_catches_neither(self) -> None:
        self.assertEqual(
            self.caught(lambda on, case: {3, 7} <= on or (7 in on and case == 200)),
            {7: "--first=200"},
        )

    def test_a_case_that_always_fails_catches_none(self) -> None:
        with self.assertRaises(BrokenRun):
            self.caught(lambda _, case: case == 100)


class Score(unittest.TestCase):
    def faults(
        self, count: int, survivors: int, reasons: int, equivalent: bool, enables: str = "c" * 200
    ) -> list[str]:
        """`enables` has a letter for each of their mutants: caught or missed."""
        (sample,) = draw_mutants({"a.sv": "assign x = a + b;"}, 1, 1)
        caught: dict[Mutant, bool] = {
            replace(sample, name=str(index)): index >= survivors for index in range(count)
        }
        known = {str(index): Reason(equivalent, "why") for index in range(reasons)}
        for index, letter in enumerate(enables):
            caught[replace(sample, name=f"e{index}", gate="gate")] = letter == "c"
            known[f"e{index}"] = Reason(False, "why")
        with contextlib.redirect_stdout(io.StringIO()):
            return print_score(caught, known)

    def test_each_target_is_held(self) -> None:
        short = "under 99% of the drawn mutants were caught"
        self.assertEqual(self.faults(200, 2, 2, False), [])
        self.assertEqual(self.faults(200, 3, 3, True), [])
        self.assertEqual(self.faults(200, 3, 3, False), [short])
        self.assertEqual(self.faults(199, 0, 0, False), ["fewer than 200 mutants were drawn"])
        self.assertEqual(self.faults(200, 3, 2, False), ["2 survived, and has no reason", short])
        self.assertEqual(
            self.faults(200, 0, 1, True), ["0 is listed as equivalent, but was caught"]
        )
        for enables in ("", "c" * 200 + "m"):
            self.assertEqual(
                self.faults(200, 0, 0, False, enables),
                ["a fault in a clock enable was missed, or none was planted"],
            )
