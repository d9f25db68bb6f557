"""Converts the RTL to one file of Verilog-2005, for tools that read little SystemVerilog."""

import argparse
import json
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import yosys
from dataflows import DATAFLOWS

TOP = "weft_top"
# These keep their parameters, and a user who defines the macro brings the module.
REPLACEABLE = {
    "weft_ram": "WEFT_OWN_RAM",
    "weft_single_port_ram": "WEFT_OWN_SINGLE_PORT_RAM",
    "weft_clock_gate": "WEFT_OWN_CLOCK_GATE",
}
REPEATS = re.compile(r"(?<=[{,] )((?:\w+|\\\S+ )(?:\[\d+\])?), (?:\1, )+")
# write_verilog would spell these cells out bit by bit.
SELECTORS = r"""
module \$bmux #(parameter WIDTH = 1, S_WIDTH = 1) (
    input [(WIDTH<<S_WIDTH)-1:0] A, input [S_WIDTH-1:0] S, output [WIDTH-1:0] Y);
  assign Y = A[S*WIDTH+:WIDTH];
endmodule
module \$demux #(parameter WIDTH = 1, S_WIDTH = 1) (
    input [WIDTH-1:0] A, input [S_WIDTH-1:0] S, output [(WIDTH<<S_WIDTH)-1:0] Y);
  assign Y = A << S * WIDTH;
endmodule
"""
BAD_INPUT, ENVIRONMENT = 2, 3


def source_of(module: str, rtl: Path) -> str:
    return next(path for path in yosys.file_list(rtl)[0] if path.stem == module).read_text()


def parameter_names(rtl: Path) -> list[str]:
    return re.findall(r"^ *parameter +[\w:]+ +(\w+)", source_of(TOP, rtl), re.MULTILINE)


def respell(source: str) -> str:
    """Yosys would fix a module's parameters. The replaceable ones need only older keywords."""
    for net in re.findall(r"\bassign +(\w+)", source):
        source = re.sub(rf"\blogic\b(?=( *\[.*\])? +{net}\b)", "wire", source)
    for pattern, older in [
        (r"\binput( +)logic\b", r"input\1wire"),
        (r"\blogic\b", "reg"),
        (r"\bint\b", "integer"),
        (r"^( *reg .*\w)\[(\w+)\];", r"\1[0:\2-1];"),
        (r"\balways_ff\b", "always"),
        (r"\balways_(latch|comb)\b", "always @*"),
    ]:
        source = re.sub(pattern, older, source, flags=re.MULTILINE)
    return source


def replication(repeats: re.Match[str]) -> str:
    """Yosys writes out each copy of a bit, for which Icarus takes quadratic time."""
    return f"{{{repeats[0].count(',')}{{{repeats[1]}}}}}, "


def parameter_probe(names: list[str]) -> str:
    """An empty cell that shows each parameter's value, since some defaults follow from others."""
    declarations = ", ".join(f"int {name} = 0" for name in names)
    values = ", ".join(f".{name}({name})" for name in names)
    return (
        f"(* blackbox *) module probe #({declarations}); endmodule\n"
        f"bind {TOP} probe #({values}) u_probe ();\n"
    )


def fixed_parameters(values: Mapping[str, int]) -> str:
    """An instance may still set the parameters. Another value names a module that is not there."""
    return "".join(
        f"  parameter integer {name} = {value};\n"
        f"  generate if ({name} != {value}) begin : g_other_{name}\n"
        f"    this_copy_needs_{name}_{value} u_error ();\n"
        "  end endgenerate\n"
        for name, value in values.items()
    )


def check_top(parameters: Mapping[str, int], rtl: Path, folder: Path) -> None:
    """Runs the top's own checks, without the rest: slang would first build an array of any size."""
    listed, includes = yosys.file_list(rtl)
    sources = [path for path in listed if path.stem in ("weft_pkg", TOP)]
    reader = yosys.read_slang(
        TOP, folder, rtl=None, sources=sources, includes=includes, parameters=parameters
    )
    try:
        yosys.run([f"{reader} --error-limit 0"], folder)
    except yosys.Refusal:
        raise
    except yosys.YosysError:
        pass  # it misses the other modules


def convert(
    parameters: Mapping[str, int], rtl: Path = yosys.RTL, *, assertions: bool = False
) -> str:
    """No pass here resolves an X or gives a register a first value."""
    names = parameter_names(rtl)
    if unknown := sorted(parameters.keys() - names):  # slang would ignore it
        raise ValueError(f"{TOP} has no parameter {unknown[0]}; it has {', '.join(names)}")
    # Icarus takes minutes to compile a flat copy.
    options = ["--keep-hierarchy", "--no-proc"]
    options += [f"--blackboxed-module {module}" for module in REPLACEABLE]
    options += ["--no-synthesis-define"] if assertions else []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        check_top(parameters, rtl, folder)
        (folder / "selectors.v").write_text(SELECTORS)
        probe = folder / "probe.sv"
        probe.write_text(parameter_probe(names))
        passes = [
            yosys.read_slang(
                TOP, folder, rtl=rtl, sources=[probe], parameters=parameters, options=options
            ),
            "proc -norom -noopt",
            "json -compat-int -o probe.json t:probe",
            "delete t:probe",
            "techmap -map selectors.v",
            "bwmuxmap",  # which write_verilog has no expression for
            "opt_expr -keepdc",
            "opt_merge -keepdc",
            "opt_clean -purge",
            "bufnorm -conn",  # Icarus is slow on a wire that is driven in parts
            "write_verilog -noattr -noparallelcase top.v",
        ]
        yosys.run(passes, folder)
        top = REPEATS.sub(replication, (folder / "top.v").read_text())
        probed = json.loads((folder / "probe.json").read_text())["modules"][TOP]["cells"]
    values = {name: probed["u_probe"]["parameters"][name] for name in names}
    header = re.compile(rf"^module {TOP}\(.*?\);\n", re.MULTILINE | re.DOTALL)
    parts = [
        "// Generated by `make plain-verilog`. Do not edit.\n",
        header.sub(lambda found: found[0] + fixed_parameters(values), top, count=1),
    ]
    for module, macro in REPLACEABLE.items():
        parts.append(f"\n`ifndef {macro}\n{respell(source_of(module, rtl))}`endif\n")
    return "".join(parts)


def parse_settings(settings: list[str]) -> dict[str, int]:
    """Names may be in any case. As for `make synth`, ARRAY=RxC and a dataflow's name will do."""
    names = {name.lower(): name for name in parameter_names(yosys.RTL)}
    parameters: dict[str, int] = {}
    for setting in settings:
        key, _, value = (part.strip() for part in setting.lower().partition("="))
        if key == "array" and value.count("x") == 1:
            pairs = list(zip(["Rows", "Columns"], value.split("x"), strict=True))
        elif key == "array":
            raise ValueError(f"'{setting}' must be ARRAY=ROWSxCOLUMNS, such as 4x8")
        elif key == "dataflow" and not value.isdigit():
            if value not in DATAFLOWS:
                raise ValueError(f"'{setting}' must name one of {', '.join(DATAFLOWS)}")
            pairs = [("Dataflow", str(DATAFLOWS.index(value)))]
        else:
            pairs = [(names.get(key, setting.partition("=")[0]), value)]
        for name, number in pairs:
            if not re.fullmatch(r"[0-9]{1,9}", number):
                raise ValueError(f"'{setting}' must be NAME=NUMBER, with up to nine digits")
            if parameters.setdefault(name, int(number)) != int(number):
                raise ValueError(f"{name} is given two values")
    return parameters


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", metavar="NAME=VALUE", help=f"of {TOP}")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE")
    arguments = parser.parse_args()
    out: Path = arguments.out
    draft = out.parent / f".{out.name}.{os.getpid()}"
    try:
        if out.is_dir():
            raise ValueError(f"{out} is a folder; name a file")
        text = convert(parse_settings(arguments.settings))
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text)
            draft.replace(out)
        finally:
            draft.unlink(missing_ok=True)
    except (ValueError, yosys.YosysError, OSError) as error:
        print(f"plain-verilog: {error}", file=sys.stderr)
        return ENVIRONMENT if isinstance(error, OSError) else BAD_INPUT
    values = re.findall(r"^  parameter integer (\w+) = (\d+);", text, re.MULTILINE)
    print(f"{out}: {TOP} with", *map("=".join, values))
    return 0


if __name__ == "__main__":
    sys.exit(main())
