"""Checks which folders include which, and that a dataflow is named only in its own."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The folders of harness/, from the top. Each includes only itself and the rows below it.
LAYERS = (
    {"cli"},
    {"block", "page"},
    {"regress", "sweep"},
    {"report"},
    {"weft"},  # weft.h and weft.c, the library's entry
    {"run"},
    {"activity", "compiler", "diverge", "energy"},
    {"sim"},
    {"driver"},
    {"engine"},
    {"network"},
    {"workload"},
    {"tensor_io"},
    {"base", "firmware"},
)
DEPTHS = {folder: depth for depth, row in enumerate(LAYERS) for folder in row}

PLANNER = ("harness/driver/", "harness/engine/")
# All of golden/ that it may reach, through any number of headers.
PUBLIC = (
    "golden/job/",
    "golden/fibertree/",
    "golden/formats/",
    "golden/kernels/attention.h",  # these three have the layers' types
    "golden/kernels/conv.h",
    "golden/kernels/softmax.h",
    "golden/kernels/elementwise.h",  # a conv may add, and look up
    "golden/kernels/host_softmax.h",  # a program holds its constants
    "golden/registers.h",
    "golden/status.h",
)

DATAFLOW_TABLE = "golden/job/dataflow.h"  # which the harness's table expands too
MAY_NAME_DATAFLOWS = (
    DATAFLOW_TABLE,
    "rtl/engine/weft_engine.sv",
    "rtl/engine/weft_engine_pkg.svh",
)

SUFFIXES = {".c", ".h", ".cpp", ".sv", ".svh"}
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)
STRING_OR_COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")  # of snake_case, CAPITALS or CamelCase


def layer_of(path: str) -> str:
    return path.split("/")[1].split(".")[0]


def check_direction(path: str, includes: list[str]) -> Iterator[str]:
    own = layer_of(path)
    if path.startswith("harness/") and own not in DEPTHS:
        yield f"harness/{own} is in no row of LAYERS in scripts/check_layers.py"
        return
    for header in includes:
        if ".." in Path(header).parts:
            yield f"includes {header}; name it from the project's root"
        elif not header.startswith("harness/"):
            continue
        elif not path.startswith("harness/"):
            yield f"includes {header}, but only the harness may use the harness"
        elif layer_of(header) != own and DEPTHS.get(layer_of(header), 0) <= DEPTHS[own]:
            yield f"includes {header}, which is not in a layer below {own}"


def check_planner(path: str, includes: dict[str, list[str]]) -> Iterator[str]:
    reached = [path]
    for source in reached:
        for header in includes.get(source, []):
            if header.startswith("golden/") and not header.startswith(PUBLIC):
                yield f"the planner reaches {header}, which is not public, in {source}"
            elif header not in reached:
                reached.append(header)


def check_names(path: str, text: str, dataflows: list[str]) -> Iterator[str]:
    """Comments may name a dataflow, and so may a generated file."""
    if path.startswith(MAY_NAME_DATAFLOWS) or "Do not edit." in text.partition("\n")[0]:
        return
    code = STRING_OR_COMMENT.sub(lambda found: found[1] or "", text)
    words = {word.lower() for word in WORD.findall(code)}
    for name in dataflows:
        if name in words and path.split("/")[1:3] != ["engine", name]:
            yield f"names the dataflow {name} outside engine/{name}/"


def find_faults(root: Path) -> Iterator[str]:
    texts = {
        file.relative_to(root).as_posix(): file.read_text()
        for folder in ("rtl", "golden", "harness")
        for file in sorted((root / folder).rglob("*"))
        if file.suffix in SUFFIXES
    }
    includes = {path: INCLUDE.findall(text) for path, text in texts.items()}
    dataflows = re.findall(r"X\([A-Z_]+, (\w+)\)", texts[DATAFLOW_TABLE])
    if not dataflows:
        yield f"{DATAFLOW_TABLE}: lists no dataflow"
    for path, text in texts.items():
        faults = [*check_direction(path, includes[path]), *check_names(path, text, dataflows)]
        if path.startswith(PLANNER):
            faults += check_planner(path, includes)
        yield from (f"{path}: {fault}" for fault in faults)


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(Path(sys.argv[1] if sys.argv[1:] else "."))) or None)
