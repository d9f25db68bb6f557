"""Write the RTL constants, the C headers and the register manual from rtl/registers.toml."""

import argparse
import re
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Generated from rtl/registers.toml by `make registers`. Do not edit."
EVENTS = "golden/timing/event.h"
Table = dict[str, Any]


class Field(NamedTuple):
    """One register of the descriptor."""

    offset: int
    name: str
    bits: int
    codes: str  # its enum in the RTL, or ""
    meaning: str


def identifier(name: str) -> str:
    return name.replace(".", "_").replace("2:4", "two_of_four")


def camel(name: str) -> str:
    return "".join(part.capitalize() for part in identifier(name).split("_"))


def upper(name: str) -> str:
    return identifier(name).upper()


def placed(table: Table, section: str) -> list[tuple[int, list[Any]]]:
    """Each register of a section with its byte offset."""
    size = 8 if section == "counters" else 4
    base = table[section]["base"]
    return [(base + size * i, row) for i, row in enumerate(table[section]["registers"])]


def enum_bits(table: Table, kind: str) -> int:
    least = max(1, (len(table["enums"][kind]) - 1).bit_length())
    return int(table["enum_bits"].get(kind, least))


def fields(table: Table) -> list[Field]:
    return [
        Field(offset, name, enum_bits(table, size), f"{size}_e", meaning)
        if isinstance(size, str)
        else Field(offset, name, size, "", meaning)
        for offset, (name, size, meaning) in placed(table, "descriptor")
    ]


def latencies(table: Table) -> dict[str, tuple[int, str]]:
    """Each one's cycles and meaning, with the sums worked out."""
    known: dict[str, tuple[int, str]] = {}
    for name, (cycles, meaning) in table["latencies"].items():
        total = cycles if isinstance(cycles, int) else sum(known[part][0] for part in cycles)
        known[name] = (total, meaning)
    return known


def rtl_package(table: Table) -> list[str]:
    lines = [f"// {NOTICE}"]
    for group in (table["constants"], latencies(table)):
        lines.append("")
        for name, (value, meaning) in group.items():
            lines.append(f"localparam int {camel(name)} = {value};  // {meaning}")
    for kind, names in table["enums"].items():
        lines += ["", f"localparam int {camel(kind)}Count = {len(names)};"]
        lines.append(f"typedef enum logic [{enum_bits(table, kind) - 1}:0] {{")
        lines.append(",\n".join(f"  {camel(kind)}{camel(name)}" for name in names))
        lines.append(f"}} {kind}_e;")
    lines.append("")
    for offset, (name, _) in placed(table, "control"):
        lines.append(f"localparam logic [11:0] Reg{camel(name)} = 12'h{offset:03x};")
    lines.append("")
    for name, section in [("DescriptorBase", "descriptor"), ("CounterBase", "counters")]:
        lines.append(f"localparam logic [11:0] {name} = 12'h{table[section]['base']:03x};")
    lines.append(f"localparam int CounterCount = {len(table['counters']['registers'])};")
    for index, (name, _) in enumerate(table["counters"]["registers"]):
        lines.append(f"localparam int Counter{camel(name)} = {index};")
    lines += [
        "",
        "// As a list holds it, with the first field at bit 0.",
        "typedef struct packed {",
    ]
    for field in reversed(fields(table)):
        plain = f"logic [{field.bits - 1}:0]" if field.bits > 1 else "logic"
        lines.append(f"  {field.codes or plain} {field.name};")
    return [*lines, "} descriptor_t;"]


def rtl_descriptor_file(table: Table) -> list[str]:
    writes, reads = [], []
    for offset, name, bits, codes, _ in fields(table):
        field = f"descriptor_o.{name}"
        for low in range(0, bits, 8):
            width = min(8, bits - low)
            part = f"{field}[{low}+:{width}]" if bits > 8 else field
            given = f"given[{low}+:{width}]"
            given = f"{codes}'({given})" if codes else given
            writes.append(f"    if (takes(12'h{offset:03x}, {low // 8})) {part} <= {given};")
        reads.append(f"        12'h{offset:03x}: read_data_o <= 32'({field});")
    return [
        f"// {NOTICE}",
        "// The descriptor's registers. A read answers in the next cycle; other offsets read 0.",
        "module weft_descriptor_file",
        "  import weft_pkg::*;",
        "(",
        "    input  logic             clk_i,",
        "    input  logic             rst_ni,",
        "    input  logic             write_i,",
        "    input  logic [11:0]      write_offset_i,",
        "    input  logic [31:0]      write_data_i,",
        "    input  logic [3:0]       write_strobes_i,",
        "    input  logic             read_i,",
        "    input  logic [11:0]      read_offset_i,",
        "    output logic [31:0]      read_data_o,",
        "    input  logic             take_i,",
        "    input  descriptor_t      next_i,",
        "    output descriptor_t      descriptor_o",
        ");",
        "  // A reset writes 0 to every byte, so that no bit needs logic of its own.",
        "  logic [31:0] given;",
        "  assign given = rst_ni ? write_data_i : '0;",
        "",
        "  function automatic logic takes(logic [11:0] offset, logic [1:0] lane);",
        "    return !rst_ni || (write_i && write_offset_i == offset && write_strobes_i[lane]);",
        "  endfunction",
        "",
        "  always_ff @(posedge clk_i) begin",
        "    if (read_i) begin",
        "      case (read_offset_i)",
        *reads,
        "        default: read_data_o <= '0;",
        "      endcase",
        "    end",
        "    if (take_i) descriptor_o <= next_i;",
        *writes,
        "  end",
        "endmodule",
    ]


def c_list(name: str, entries: list[str]) -> list[str]:
    rows = [f"#define {name}(X)", *(f"    X({entry})" for entry in entries)]
    return ["", *(f"{row} \\" for row in rows[:-1]), rows[-1]]


def c_constants(values: dict[str, tuple[int, str]]) -> list[str]:
    rows = [f"    WEFT_{upper(name)} = {value}, // {why}" for name, (value, why) in values.items()]
    return ["enum {", *rows, "};"]


def c_header(table: Table) -> list[str]:
    lines = [f"// {NOTICE}", "// clang-format off", "#ifndef WEFT_REGISTERS_H"]
    lines += ["#define WEFT_REGISTERS_H", "", "#include <stdint.h>", ""]
    lines += c_constants(table["constants"])
    counters = [row[0] for row in table["counters"]["registers"]]
    for kind, names in (table["enums"] | {"counter": counters}).items():
        lines += ["", "typedef enum {"]
        lines += [f"    WEFT_{upper(kind)}_{upper(name)}," for name in [*names, "count"]]
        lines.append(f"}} weft_{kind};")
        lines += c_list(f"WEFT_{upper(kind)}_NAMES", [f'"{name}"' for name in names])
    lines += ["", "enum {"]
    for offset, (name, _) in placed(table, "control"):
        lines.append(f"    WEFT_REG_{upper(name)} = 0x{offset:03x},")
    lines.append(f"    WEFT_REG_COUNTERS = 0x{table['counters']['base']:03x}, // 8 bytes each")
    lines += ["};", "", "enum {"]
    values = table["control"]["values"]
    lines += [f"    WEFT_{upper(name)} = 0x{value:x}," for name, value in values.items()]
    lines += ["};", "", "typedef struct {"]
    lines += [f"    uint32_t {field.name}; // {field.meaning}" for field in fields(table)]
    lines += ["} weft_descriptor;", "", "// X(field, offset, bits)"]
    entries = [f"{name}, 0x{offset:03x}, {bits}" for offset, name, bits, _, _ in fields(table)]
    return [*lines, *c_list("WEFT_DESCRIPTOR_FIELDS", entries)[1:], "", "#endif"]


def c_latencies(table: Table) -> list[str]:
    lines = [f"// {NOTICE}", "// The cycles that each pipeline of the hardware takes."]
    lines += ["// clang-format off", "#ifndef WEFT_JOB_LATENCIES_H", "#define WEFT_JOB_LATENCIES_H"]
    lines += ["", *c_constants(latencies(table))]
    return [*lines, "", "#endif"]


def markdown_table(header: list[str], rows: list[list[object]]) -> list[str]:
    cells: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    return ["", *("| " + " | ".join(map(str, row)) + " |" for row in cells), ""]


def manual(table: Table) -> list[str]:
    lines = [f"<!-- {NOTICE} -->", "# Registers", ""]
    lines += [
        "Registers are 32 bits wide, in 4 KiB of AXI4-Lite space. To run a job, write the",
        "descriptor, write `start`, wait for `done`, and read the outcome and the counters. A",
        "write to the descriptor, or from `list_address` to `arena_base`, while a job runs is",
        "dropped and answered with SLVERR. Other offsets read 0.",
        "[architecture.md](architecture.md) says what makes a descriptor valid, and",
        "[firmware.md](firmware.md) how a list runs many from one start.",
        "",
    ]
    for section, header in [
        ("control", ["Offset", "Name", "Meaning"]),
        ("descriptor", ["Offset", "Name", "Bits", "Meaning"]),
        ("counters", ["Offset (64 bits, low word first)", "Name", "Meaning"]),
    ]:
        rows = [[f"0x{at:03x}", f"`{row[0]}`", *row[1:]] for at, row in placed(table, section)]
        if section == "descriptor":
            rows = [[f"0x{f.offset:03x}", f"`{f.name}`", f.bits, f.meaning] for f in fields(table)]
        lines += [f"## {section.capitalize()}", *markdown_table(header, rows)]
    codes: list[list[object]] = [
        [kind, ", ".join(f"{value} `{name}`" for value, name in enumerate(names))]
        for kind, names in table["enums"].items()
    ]
    lines += ["## Codes", *markdown_table(["Field", "Values"], codes)]
    constants = [[f"`{name}`", *entry] for name, entry in table["constants"].items()]
    return [*lines, "## Constants", *markdown_table(["Name", "Value", "Meaning"], constants)[:-1]]


def probe_events(_: Table) -> list[str]:
    """The kinds of event have their one table in C."""
    kinds = re.findall(r"^ +X\(([A-Z_]+),", (ROOT / EVENTS).read_text(), re.MULTILINE)
    lines = [f"// {NOTICE.replace('rtl/registers.toml', EVENTS)}", "typedef enum int {"]
    names = ["Unwatched = -1", *(f"On{camel(kind)} = {i}" for i, kind in enumerate(kinds))]
    return [*lines, ",\n".join(f"  {name}" for name in names), "} event_kind_e;"]


OUTPUTS = {
    "rtl/pkg/weft_registers.svh": rtl_package,
    "rtl/control/weft_descriptor_file.sv": rtl_descriptor_file,
    "golden/registers.h": c_header,
    "golden/job/latencies.h": c_latencies,
    "docs/registers.md": manual,
    "harness/sim/probes/weft_events.svh": probe_events,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say which files are stale")
    check = parser.parse_args().check
    table = tomllib.loads((ROOT / "rtl/registers.toml").read_text())
    stale = False
    for name, render in OUTPUTS.items():
        text = "\n".join(render(table)) + "\n"
        if not check:
            (ROOT / name).write_text(text)
        elif (ROOT / name).read_text() != text:
            print(f"{name} is stale: run `make registers`", file=sys.stderr)
            stale = True
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
