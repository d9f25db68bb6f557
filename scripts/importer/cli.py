"""The command line. Packages are imported where needed, so that a missing one gets a message."""

from __future__ import annotations

import argparse
import multiprocessing
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from importer.errors import BadInputError

if TYPE_CHECKING:
    from importer.network import Network

BAD_INPUT, BAD_ENVIRONMENT = 2, 3
TRANSFORMER_PACKAGES = ("torch", "transformers")
CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="weft-import",
        description="Writes a workload and a network from a trained model. The model's own "
        "runtime supplies each layer's input and expected result.",
    )
    parser.add_argument(
        "model",
        metavar="MODEL",
        help="a .tflite or .onnx file; with --prompt, a Hugging Face transformer's name or folder",
    )
    parser.add_argument(
        "--input",
        action="append",
        default=[],
        metavar="X.npy",
        help="the model's input; for several, repeat NAME=X.npy or give one .npz",
    )
    parser.add_argument("--prompt", metavar="TEXT", help="the text that a transformer runs on")
    parser.add_argument(
        "--prune",
        metavar="SHARE|N:M",
        help="first zero each layer's smallest weights: a share such as 0.8, or all but N of M",
    )
    parser.add_argument(
        "--out", required=True, type=Path, metavar="DIR", help="the folder to write"
    )
    return parser.parse_args()


def read_network(arguments: argparse.Namespace) -> Network:
    from importer import pruning

    path = Path(arguments.model)
    suffix = path.suffix.lower()
    if suffix not in (".tflite", ".onnx"):
        if path.is_file() or arguments.prompt is None:
            raise BadInputError(
                f"{arguments.model}: give a .tflite or .onnx file, or a transformer's name or "
                "folder with --prompt"
            )
        if arguments.input or arguments.prune is not None:
            raise BadInputError(
                "--input and --prune are for .tflite and .onnx files; a transformer's attention "
                "takes --prompt, and has no weights"
            )
        from importer import transformer

        return transformer.read(arguments.model, arguments.prompt)

    if arguments.prompt is not None:
        raise BadInputError(f"{path}: a {suffix} file takes --input, not --prompt")
    if not path.is_file():
        raise BadInputError(f"{path}: no such file")
    prune = None if arguments.prune is None else pruning.parse(arguments.prune)
    if suffix == ".tflite":
        from importer import tflite_model

        return tflite_model.read(path, arguments.input, prune)
    from importer import onnx_model

    return onnx_model.read(path, arguments.input, prune)


def run(arguments: argparse.Namespace) -> None:
    from importer import workload

    if arguments.out.exists() and not arguments.out.is_dir():
        raise BadInputError(f"--out: {arguments.out} is not a folder")
    network = read_network(arguments)
    remarks = workload.remarks(network)
    if not network.layers:
        cause = f"{arguments.model}: it has no layer that the accelerator runs"
        raise BadInputError("\n".join([cause, *remarks]))
    workload.write(network, arguments.model, arguments.out)
    print(*workload.table(network), *remarks, *workload.advice(network, arguments.out), sep="\n")


def fail(status: int, message: object) -> int:
    print(f"weft-import: {message}", file=sys.stderr)
    return status


def status_of_run(arguments: argparse.Namespace) -> int:
    try:
        run(arguments)
    except BadInputError as error:
        return fail(BAD_INPUT, error)
    except ImportError as error:
        target = "import-transformers" if error.name in TRANSFORMER_PACKAGES else "import"
        return fail(BAD_ENVIRONMENT, f"{error}; run `make {target}`, then build/weft-import")
    except (OSError, MemoryError) as error:
        return fail(BAD_ENVIRONMENT, str(error) or "out of memory")
    return 0


def main() -> int:
    """A damaged model can crash its runtime's native code, so the work is done in a child."""
    arguments = parse_arguments()
    fork = multiprocessing.get_context("fork")
    child = fork.Process(target=lambda: sys.exit(status_of_run(arguments)))
    child.start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the terminal sends it to the child too
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    child.join()
    status = child.exitcode or 0
    if -status in CRASHES:
        cause = f"its runtime crashed on it ({signal.strsignal(-status)}); it may be damaged"
        return fail(BAD_INPUT, f"{arguments.model}: {cause}")
    return status if status >= 0 else 128 - status
