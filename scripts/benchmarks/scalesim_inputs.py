"""Describes `dense-conv` of tests/workloads/bench.yaml, on an 8x8 array, to SCALE-Sim."""

import configparser
import csv
from pathlib import Path

LAYER = "dense-conv"

TOPOLOGY = {
    "IFMAP Height": 28,
    "IFMAP Width": 28,
    "Filter Height": 3,
    "Filter Width": 3,
    "Channels": 64,
    "Num Filter": 64,
    "Strides": 1,
}

# SCALE-Sim demands a layout even with custom layouts off. The columns are six intraline factors,
# then the intraline and interline orders of the input's ranks, then those of the filter's.
LAYOUT_COLUMNS = [2, 2, 1, 1, 16, 4, 0, 1, 2, 4, 5, 3, 3, 2, 1, 0, 4, 5, 6, 7]

CONFIG: dict[str, dict[str, object]] = {
    "general": {"run_name": "output_stationary"},
    "architecture_presets": {
        "ArrayHeight": 8,
        "ArrayWidth": 8,
        "Dataflow": "os",
        **{f"{operand}SramSzkB": 64 for operand in ["Ifmap", "Filter", "Ofmap"]},
        "IfmapOffset": 0,
        "FilterOffset": 10_000_000,
        "OfmapOffset": 20_000_000,
        "ReadRequestBuffer": 32,
        "WriteRequestBuffer": 32,
    },
    "layout": {
        f"{operand}{key}": value
        for operand in ["Ifmap", "Filter"]
        for key, value in [
            ("CustomLayout", False),
            ("SRAMBankBandwidth", 10),
            ("SRAMBankNum", 10),
            ("SRAMBankPort", 2),
        ]
    },
    "sparsity": {"SparsitySupport": False},
    "run_presets": {"InterfaceBandwidth": "CALC", "UseRamulatorTrace": False},
}


def write_table(path: Path, columns: dict[str, int]) -> None:
    with path.open("w", newline="") as table:
        # SCALE-Sim drops the last field of each line.
        csv.writer(table).writerows([["Layer name", *columns, ""], ["conv", *columns.values(), ""]])


def write(folder: Path) -> list[str]:
    """Writes the three input files, and returns the flags that name them."""
    config, topology, layout = (folder / name for name in ["os.cfg", "conv.csv", "layout.csv"])
    settings = configparser.ConfigParser()
    settings.read_dict(CONFIG)
    with config.open("w") as output:
        settings.write(output)
    write_table(topology, TOPOLOGY)
    write_table(layout, {f"Column {index}": value for index, value in enumerate(LAYOUT_COLUMNS)})
    return ["-c", str(config), "-t", str(topology), "-l", str(layout)]
