"""Times the way from a one-line edit to its first divergence, beside the first release.

Usage: loop WEFT RELEASE, where RELEASE is a built tree. Fails unless each edit takes under
half the release's CPU time.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

LIMIT = 0.5
ROOT = Path(__file__).resolve().parents[2]
SUBTRACTS = ("array/weft_mac.sv", "accumulator_q + product", "accumulator_q - product")
KEEPS_SUM = ("my_pe.sv", "summing_q && !hand_over_i),", "summing_q),")
ONE_PRODUCT = "layers: [{name: x, op: matmul, a: [[1]], b: [[1]]}]\n"


def run(command: list[str | Path], folder: Path, **settings: str) -> tuple[float, str]:
    """The CPU seconds of the command and its tools, and what it printed."""
    environment = {key: text for key, text in os.environ.items() if not key.startswith("WEFT_")}
    environment |= {"WEFT_CACHE": str(folder / "cache"), "CCACHE_DISABLE": "1", **settings}
    with (folder / "log").open("w") as log:
        child = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
        usage = os.wait4(child.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, (folder / "log").read_text()


def loop(weft: Path, rtl: Path | None, is_release: bool = False) -> tuple[float, int]:
    """Edits a copy of `rtl`, or else a new engine. Returns the seconds and the models built."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if rtl:
            shutil.copytree(rtl, folder / "mine", copy_function=shutil.copyfile)
        else:
            run([weft, "new", "engine", "mine"], folder)
        regress: list[str | Path] = [weft, "regress", "--rtl" if rtl else "--engine", "mine"]
        # The cache is as the run before the edit left it. Of that, the release reuses only
        # Verilator's runtime, which a cheaper model compiles too.
        if is_release:
            (folder / "x.yaml").write_text(ONE_PRODUCT)
            traced = ["run", "x.yaml", "--array", "1x1", "--wave", "x.vcd"]
            run([weft, *traced], folder, WEFT_QUICK_BUILD="1")
        else:
            run([*regress, "--count", "1"], folder)

        path, old, new = SUBTRACTS if rtl else KEEPS_SUM
        file = folder / "mine" / path
        file.write_text(file.read_text().replace(old, new))
        seconds, said = run([*regress, "--max-failures", "1"], folder)
        if "first divergence" not in said:
            sys.exit(f"the edit of {path} led to no divergence:\n{said}")
        return seconds, said.count("weft: building")


def main(weft: Path, release: Path) -> int:
    with ThreadPoolExecutor() as pool:
        loops = {
            "The release, `--rtl`": pool.submit(
                loop, release / "build/weft", release / "rtl", True
            ),
            "`--rtl`": pool.submit(loop, weft, ROOT / "rtl"),
            "`--engine`": pool.submit(loop, weft, None),
        }
    costs = {name: future.result() for name, future in loops.items()}
    released, *ours = (seconds for seconds, _ in costs.values())
    print("| Edit | Models built | CPU seconds | Ratio |\n|---|--:|--:|--:|")
    for name, (seconds, models) in costs.items():
        print(f"| {name} | {models} | {seconds:.1f} | {seconds / released:.2f} |")
    return int(max(ours) >= LIMIT * released)


if __name__ == "__main__":
    sys.exit(main(*(Path(word).absolute() for word in sys.argv[1:])))
