"""Exchange MindIR files with real MindSpore: the networks of tests/mindir/networks.py, and ten MindCV families.

    mindir_files.py read 2.0 2.7 2.10     each release exports them, and we run its files
    mindir_files.py write 2.10            we export them and tests/mindir/calls.py, and the release runs our files
    mindir_files.py record 2.0 2.7 2.10   keep each release's files of the small networks for the test suite
    mindir_files.py public FOLDER         run each NAME.mindir on the inputs in NAME.npz, which holds its outputs too

A file must give the outputs of the Cell that was exported, within 1e-4 of their largest value.
"""

from __future__ import annotations

import argparse
import functools
import importlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import _harness as harness
import _mindcv
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
TOLERANCE, SECONDS = 1e-4, 600
FAMILIES = {
    "resnet18": 32, "mobilenet_v2_035_96": 32, "mobilenet_v3_small_075": 32, "efficientnet_b0": 32, "squeezenet1_1": 64,
    "shufflenet_v2_x0_5": 32, "regnet_y_200mf": 32, "ghostnet_050": 32, "pvt_v2_b0": 32, "poolformer_s12": 32,
}  # fmt: skip


def networks() -> Any:
    return importlib.import_module("tests.mindir.networks")


def translations() -> Any:
    return importlib.import_module("tests.mindir.calls")


def calls_of(name: str) -> Sequence[Sequence[np.ndarray]]:
    if name in translations().CALLS:
        return [translations().INPUTS]
    if name in FAMILIES:
        return [[networks().floats(2, 3, FAMILIES[name], FAMILIES[name])]]
    return networks().NETWORKS[name].calls


def export(folder: Path, name: str) -> None:
    """Write NAME.mindir, and the Cell's own outputs as NAME.npz."""
    import mindspore as ms

    if name not in networks().NETWORKS:
        net = _mindcv.model(name).set_train(False) if name in FAMILIES else translations().CALLS[name]
        examples = [ms.Tensor(array) for array in calls_of(name)[0]]
    else:
        examples = networks().examples(net := networks().build(name))
        if net.has_outside_weights and ms.__package__ == "mindspore":
            ms.train.serialization.TOTAL_SAVE = 0
    ms.export(net, *examples, file_name=str(folder / name), file_format="MINDIR")
    ms.set_context(mode=ms.PYNATIVE_MODE)
    np.savez(folder / f"{name}.npz", *networks().outputs(net, calls_of(name)))


def error_of(path: Path, calls: Sequence[Sequence[np.ndarray]], expected: Sequence[np.ndarray]) -> float:
    import mindspore as ms

    if ms.__name__ == "mindspore":
        ms.set_context(mode=ms.GRAPH_MODE)  # 2.0 runs a file in no other
    actual = networks().outputs(ms.nn.GraphCell(ms.load(str(path))), calls)
    if [(a.shape, a.dtype) for a in actual] != [(a.shape, a.dtype) for a in expected]:
        raise ValueError(f"the outputs are {[f'{a.dtype}{list(a.shape)}' for a in actual]}")
    pairs = [(a.astype(np.float64), b.astype(np.float64)) for a, b in zip(actual, expected)]
    return float(np.max([np.abs(a - b).max() / (np.abs(b).max() or 1) for a, b in pairs]))


def run(folder: Path, name: str) -> float:
    path = folder / f"{name}.mindir"
    path = path if path.exists() else folder / f"{name}_graph.mindir"
    return error_of(path, calls_of(name), list(np.load(folder / f"{name}.npz").values()))


def run_public(folder: Path, name: str) -> float:
    arrays = np.load(folder / f"{name}.npz")
    inputs, outputs = ([arrays[key] for key in arrays if key.startswith(kind)] for kind in ("in", "out"))
    return error_of(folder / f"{name}.mindir", [inputs], outputs)


def each(job: Callable[[Path, str], float | None], folder: Path, names: list[str]) -> bool:
    """Do a job for each network, apart from the others. A job that compares returns its error."""
    matched = 0
    for name in names:
        reply = harness.run_isolated(functools.partial(job, folder, name), SECONDS)
        if "error" in reply:
            print(f"{'not exported' if job is export else 'FAIL'} {name}: {reply['error']}", flush=True)
        elif job is not export:
            matched += (is_close := reply["result"] <= TOLERANCE)
            print(f"{'ok  ' if is_close else 'FAIL'} {name}: {reply['result']:.1e}", flush=True)
    if job is not export:
        print(f"Matched: {matched} of {len(names)}", flush=True)
    return job is export or matched == len(names) > 0


def step(job: str, release: str, real: bool, folder: Path, pattern: str) -> bool:
    python = harness.reference_python(release) if real else sys.executable
    command = [str(python), __file__, job, release, "--folder", str(folder), "-k", pattern, *["--real"] * real]
    return subprocess.run(command).returncode == 0


def exchange(direction: str, release: str, folder: Path, pattern: str) -> bool:
    print(f"MindSpore {release} {'runs' if direction == 'write' else 'writes'} the files.", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    real_writes = direction != "write"
    return step("export", release, real_writes, folder, pattern) and step(
        "run", release, not real_writes, folder, pattern
    )


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=("read", "write", "record", "public", "export", "run"))
    parser.add_argument("arguments", nargs="+", metavar="RELEASE")
    parser.add_argument("-k", default="", metavar="REGEX", help="only the networks that match")
    parser.add_argument("--folder", type=Path, help="for the steps 'export' and 'run': where the files are")
    parser.add_argument("--real", action="store_true", help="for those steps: this Python has real MindSpore")
    args = parser.parse_args()
    sys.path.insert(0, str(ROOT))
    if args.job in ("read", "write", "record"):
        failures = 0
        for release in args.arguments:
            with tempfile.TemporaryDirectory() as scratch:
                if args.job == "record":
                    failures += not exchange(
                        "read", release, ROOT / "tests/recordings" / release / "mindir", args.k or "^[A-Z]"
                    )
                else:
                    failures += not exchange(args.job, release, Path(scratch), args.k)
        return not failures
    harness.load_mindspore("2.10" if args.job == "public" else args.arguments[0], args.real)
    if args.real:
        importlib.import_module("mindspore").set_context(device_target="CPU")
    if args.job == "public":
        folder = Path(args.arguments[0]).resolve()
        return each(run_public, folder, [path.stem for path in sorted(folder.glob("*.npz"))])
    we_write = args.real is (args.job == "run")
    names = [*networks().NETWORKS, *FAMILIES]
    if we_write:
        names = [name for name in (*names, *translations().CALLS) if name not in networks().NOT_WRITTEN]
    names = [name for name in names if re.search(args.k, name)]
    if args.job == "export":
        return each(export, args.folder.resolve(), names)
    return each(run, args.folder.resolve(), [name for name in names if (args.folder / f"{name}.npz").exists()])


if __name__ == "__main__":
    sys.exit(not main())
