"""Records the top's ports while the RTL runs layers, and replays them on the netlist."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from synth.builds import TOP, Build, Json
from synth.netlist import CLOCK, Netlist
from synth.simulate import LANES, Meters, Simulator
from synth.tools import BadInput, CutShort, DesignFault
from synth.verilog import port_bits

RECORDER = """
  int recording;
  initial recording = $fopen("ports.txt", "a");
  always @(posedge {clock}) begin
    $fwrite(recording, "%h\\n", {{{signals}}});
    $fflush(recording);
  end
endmodule
"""
RESET = "rst_ni"
FIRST_READ, REGISTER_WRITE = "m_axi_arvalid", "s_axil_bvalid"


@dataclass
class Recording:
    report: Json
    bits: NDArray[np.uint8]  # a row for each cycle: the inputs, the outputs, the gates' enables
    window: range  # the cycles to measure: the job's, until the caller picks others


def job_start(layer: str, signals: dict[str, NDArray[np.uint8]]) -> int:
    """The cycle of the last write to a register before the first read of memory."""
    running, reads, writes = (
        np.flatnonzero(signals[name] & signals[RESET])  # until the reset, outputs are random
        for name in (RESET, FIRST_READ, REGISTER_WRITE)
    )
    if (np.diff(running) > 1).any():
        raise BadInput(f"{layer}: only a layer of one undisturbed job can be replayed")
    if not len(reads):
        raise BadInput(f"{layer}: the job has not begun after {len(signals[RESET])} cycles")
    return int(writes[writes < reads[0]][-1])


class Bench:
    """A netlist, and in `folder` a copy of the RTL that records."""

    def __init__(self, build: Build, netlist: Netlist, rtl: Path, folder: Path) -> None:
        self.build, self.netlist, self.rtl = build, netlist, folder.absolute() / "recording-rtl"
        inputs = {port: nets for port, nets in netlist.inputs.items() if port != CLOCK}
        gates = {
            f"{path}enable_i": netlist.fanins[gate, 1:2]
            for path, gate in netlist.written_gates().items()
        }
        signals = inputs | netlist.outputs | gates
        self.names = [name for name, _ in port_bits(signals)]
        self.nets = np.concatenate(list(signals.values()))
        self.first_output = sum(map(len, inputs.values()))
        self.first_gate = len(self.nets) - len(gates)

        shutil.rmtree(self.rtl, ignore_errors=True)
        shutil.copytree(rtl, self.rtl, copy_function=shutil.copyfile)
        body = (self.rtl / f"{TOP}.sv").read_text().rpartition("endmodule")[0]
        recorder = RECORDER.format(clock=CLOCK, signals=", ".join(reversed(signals)))
        (self.rtl / f"{TOP}.sv").write_text(body + recorder)

    def record(
        self,
        workload: Path,
        layer: str,
        most_cycles: int | None = None,
        options: Sequence[str] = (),
    ) -> Recording:
        """`weft` compares the RTL with the golden model, unless a long layer is cut short."""
        with tempfile.TemporaryDirectory() as name:
            ports, line = Path(name, "ports.txt"), -(-len(self.nets) // 4) + 1
            ports.touch()

            def is_enough() -> bool:
                return most_cycles is not None and ports.stat().st_size > most_cycles * line

            flags = ["--layer", layer, *options]
            try:
                with_rtl = [*flags, "--rtl", str(self.rtl), "--no-search"]
                report = self.build.run([workload], with_rtl, Path(name), is_enough)[-1]
            except CutShort:
                report = self.build.run([workload], [*flags, "--model", "golden"], Path(name))[-1]
            size = -(-len(self.nets) // 8)
            with ports.open() as file:
                rows = [
                    int(line, 16).to_bytes(size, "little") for line in islice(file, most_cycles)
                ]
        packed = np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), size)
        bits = np.unpackbits(packed, axis=1, count=len(self.nets), bitorder="little")
        start = job_start(layer, dict(zip(self.names, bits.T, strict=True)))
        return Recording(report, bits, range(start, start + report["golden"]["cycles"]))

    def replay(
        self, recordings: list[Recording], meters: Meters | None = None
    ) -> NDArray[np.int64]:
        """Returns each one's readings. Fails if an output or a gate differs from the RTL's."""
        batches = [recordings[first : first + LANES] for first in range(0, len(recordings), LANES)]
        return np.concatenate([self.replay_batch(batch, meters) for batch in batches])

    def replay_batch(self, recordings: list[Recording], meters: Meters | None) -> NDArray[np.int64]:
        cycles = max(max(len(one.bits), one.window.stop) for one in recordings)
        words = np.zeros((cycles, len(self.nets)), np.uint64)
        recorded, counted = np.zeros((2, cycles), np.uint64)
        offers = [place for place, name in enumerate(self.names) if name.endswith("valid")]
        for lane, one in enumerate(recordings):
            bit, resting = np.uint64(1 << lane), one.bits[-1].copy()
            resting[offers] = 0
            words[: len(one.bits)] |= one.bits * bit
            words[len(one.bits) :] |= resting * bit
            recorded[: len(one.bits)] |= bit
            counted[one.window.start : one.window.stop] |= bit
        checked = recorded & words[:, self.names.index(RESET)]

        simulator = Simulator(self.netlist, meters)
        inputs, outputs = np.split(self.nets, [self.first_output])
        for cycle, row in enumerate(words):
            simulator.step(inputs, row[: self.first_output], int(counted[cycle]) if meters else 0)
            wrong = (simulator.read(outputs) ^ row[self.first_output :]) & checked[cycle]
            wrong[self.first_gate - self.first_output :] &= counted[cycle]
            if wrong.any():
                place = int(np.flatnonzero(wrong)[0])
                one = recordings[int(wrong[place]).bit_length() - 1]
                raise DesignFault(
                    f"{one.report['name']}: {cycle} cycles after power-up, the netlist's "
                    f"{self.names[self.first_output + place]} differs from the RTL's"
                )
        return simulator.readings()[: len(recordings)]

    def record_all(self, workload: Path, most_cycles: int | None = None) -> list[Recording]:
        layers = self.build.plan(workload)
        return [self.record(workload, layer["name"], most_cycles) for layer in layers]
