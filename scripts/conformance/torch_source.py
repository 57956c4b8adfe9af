"""Write one model of each MindCV 0.3.0 family, ResNet-50 and a BERT as PyTorch source.

The export compares outputs and gradients in both modes. Then each file must pass ruff, and a Python that cannot import
ms_compat must get from it the network's outputs and the norms of its gradients.
"""

from __future__ import annotations

import argparse
import concurrent.futures
import contextlib
import functools
import gc
import importlib
import inspect
import multiprocessing
import re
import runpy
import subprocess
import sys
import tempfile
import unittest.mock
from pathlib import Path
from typing import Any

import _harness as harness
import _values as values
import mindcv_models
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
SECONDS_PER_MODEL = 900
TOLERANCE = 1e-3
SIDES = (64, 96, 224)
"""Each model gets the smallest images that it takes, or else those of its own size."""


def build(name: str, side: int | None) -> Any:
    """A model that is built for one size of image is given `side`, whatever its factory says."""
    create = functools.partial(importlib.import_module("mindcv.models").create_model, name, num_classes=100)
    kind = type(net := create())
    if side is None or not (keywords := {"image_size", "img_size"} & {*inspect.signature(kind).parameters}):
        return net
    init, sizes = kind.__init__, dict.fromkeys(keywords, side)
    with unittest.mock.patch.object(kind, "__init__", lambda *args, **kwargs: init(*args, **{**kwargs, **sizes})):
        return create()


def image_model(name: str) -> tuple[Any, list[np.ndarray]]:
    import mindspore as ms

    own = next((side for prefix, side in mindcv_models.INPUT_SIZES.items() if name.startswith(prefix)), 224)
    for side in (*(side for side in SIDES if side < own), own):
        images = np.random.RandomState(0).standard_normal((2, 3, side, side)).astype(np.float32)
        with contextlib.suppress(*[] if side == own else [Exception]):
            net = build(name, None if side == own else side)
            for path, parameter in net.parameters_and_names():
                if parameter.dtype == ms.float32 and (parameter.requires_grad or "moving_" in path):
                    gain = mindcv_models.GAINS.get(name, 1.0)
                    parameter.set_data(ms.Tensor(weight_for(path, parameter.shape, gain)))
            if side != own:
                net.set_train()(ms.Tensor(images))
            break
    return net, [images]


weight_for = functools.cache(values.weight_for)


def bert() -> tuple[Any, list[np.ndarray]]:
    """Its source fixes the batch at 2."""
    import mindspore as ms

    sys.path.insert(0, str(ROOT))
    cases, random = importlib.import_module("tests.zoo.cases_bert"), np.random.RandomState(0)
    limits = [(cases.WORDS, cases.LENGTH), (2, cases.LENGTH), (2, cases.LENGTH), (cases.LENGTH, 3), (cases.WORDS, 3)]
    return cases.Bert(ms.float32), [random.randint(0, high, (2, length), np.int32) for high, length in limits]


def summary(module: Any, inputs: list[Any]) -> list[Any]:
    """The first output, and the sorted norms of the gradients that are not zero."""
    import torch

    output = module(*inputs)
    while isinstance(output, (tuple, list)):
        output = output[0]
    weights = [t for t in torch.nn.Module.parameters(module) if t.requires_grad]
    gradients = torch.autograd.grad(output.square().mean(), weights, allow_unused=True)
    norms = torch.stack([t.norm() for t in gradients if t is not None]).sort().values
    return [output.detach(), norms[norms > 0]]


def export(name: str, folder: Path) -> Any:
    import torch

    from ms_compat import porting

    net, arrays = bert() if name == "bert" else image_model(name)
    report = porting.export(net, arrays, folder / f"{name}.py", dynamic_batch=name != "bert", force=True)
    if not report.matches:
        raise ValueError(f"differs by {report.error:.1e}: {report.warnings[-1]}")
    inputs = [torch.from_numpy(array if name == "bert" else array[:1] * 0.5) for array in arrays]
    torch.save([inputs, summary(net.set_train(False), inputs)], folder / f"{name}.expected")
    return [report.error, report.warnings]


def alone(name: str, folder: Path) -> None:
    import torch

    sys.modules.update(dict.fromkeys(["mindspore", "ms_compat"]))  # so that importing either fails
    inputs, expected = torch.load(folder / f"{name}.expected", weights_only=True)
    for actual, wanted in zip(summary(runpy.run_path(str(folder / f"{name}.py"))["load"](), inputs), expected):
        torch.testing.assert_close(actual, wanted, rtol=TOLERANCE, atol=TOLERANCE * float(wanted.abs().max()))


def check(name: str, folder: Path, bare_python: concurrent.futures.Executor) -> bool:
    reply = harness.run_isolated(functools.partial(export, name, folder), SECONDS_PER_MODEL)
    file = folder / f"{name}.py"
    fault = reply.get("error") or bare_python.submit(alone, name, folder).exception()
    if not fault:
        ruff = ["ruff", "check", "-q", "--no-cache", "--output-format", "concise", "--config", ROOT / "ruff.toml", file]
        fault = subprocess.run(ruff, capture_output=True, text=True, check=False).stdout.strip()
    for suffix in (".pt", ".expected"):
        file.with_suffix(suffix).unlink(missing_ok=True)
    if fault:
        print(f"FAIL {name}: {fault}", flush=True)
    else:
        error, warnings = reply["result"]
        print(
            f"ok   {name}: {len(file.read_text().splitlines())} lines, within {error:.0e}",
            *warnings,
            sep="; ",
            flush=True,
        )
    return not fault


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-k", default="", metavar="REGEX", help="only the models that match")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the source files here")
    args = parser.parse_args()
    mindcv_models.expose_models_only()
    harness.load_mindspore("2.0", real=False)
    for module in ("mindcv.models", "ms_compat.porting._export", "torch._dynamo"):  # once, for all the children
        importlib.import_module(module)
    gc.freeze()
    bare_python = concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    families = harness.read_recording("mindcv")
    names = [name for name in ("bert", "resnet50", *families) if re.search(args.k, name)]
    with contextlib.nullcontext(args.keep) if args.keep else tempfile.TemporaryDirectory() as folder, bare_python:
        passed = {name: check(name, Path(folder).resolve(), bare_python) for name in names}
    results = [ok for name, ok in passed.items() if name in families]
    print(f"MindCV families written as source: {sum(results)} of {len(results)}")
    sys.exit(not all(passed.values()))


if __name__ == "__main__":
    main()
