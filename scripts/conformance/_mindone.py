"""What the comparisons of MindONE with Hugging Face share. Importing this puts both on the path."""

from __future__ import annotations

import argparse
import collections
import contextlib
import functools
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import _harness as harness
import numpy as np
import torch

LIBRARIES = harness.REFERENCES / "mindone"
RELEASE = "2.7"
"""The newest that MindONE 0.5.0 was made for."""
SECONDS_PER_CASE = 900

if not (LIBRARIES / "mindone").is_dir():
    sys.exit(f"There is no MindONE in {LIBRARIES}. Run scripts/conformance/setup_mindone.sh first.")
sys.path.insert(0, str(LIBRARIES))
os.environ.update(TRANSFORMERS_VERBOSITY="error", DIFFUSERS_VERBOSITY="error", TOKENIZERS_PARALLELISM="false")
warnings.simplefilter("ignore")
harness.load_mindspore(RELEASE, real=False)


class Skip(Exception):
    """There is nothing to compare with."""


def sweep(description: str, cases: Mapping[str, Callable[[], str]], excluded: Mapping[str, str]) -> None:
    """Run each case that the command line names in a process of its own, and exit with 1 if any fails.

    A case returns an account of what it compared. `excluded` is a table of reasons.
    """
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("regex", nargs="?", default=".*", help="the whole names of the cases to run")
    parser.add_argument("--excluded", action="store_true", help="run the excluded cases too")
    parser.add_argument("--traceback", action="store_true", help="show the library's lines that failed")
    args = parser.parse_args()
    counts: collections.Counter[str] = collections.Counter()
    for name in filter(re.compile(args.regex).fullmatch, cases):
        if (why := row(name, excluded)) and not args.excluded:
            verdict, text = "excluded", why
        else:
            reply = harness.run_isolated(functools.partial(_verdict, cases[name], args.traceback), SECONDS_PER_CASE)
            verdict, text = reply.get("result") or ("FAIL", reply["error"])
        counts[verdict] += 1
        print(f"{verdict:8} {name:34} {text}", flush=True)
    compared = counts["ok"] + counts["FAIL"]
    print(f"{counts['ok']} of {compared} ok; {counts['excluded']} excluded; {counts['skip']} skipped")
    sys.exit(counts["FAIL"] > 0)


def row(name: str, table: Mapping[str, Any]) -> Any:
    """The keys of `table` are names joined by "|"."""
    return next((value for names, value in table.items() if name in names.split("|")), None)


def _verdict(case: Callable[[], str], shows_traceback: bool) -> tuple[str, str]:
    try:
        return "ok", case()
    except Exception as error:
        cause = error.__cause__ if isinstance(error, Skip) and error.__cause__ else error
        text = f"{type(cause).__name__}: {' '.join(str(cause).split())[:200]}"
        frames = [x for x in traceback.extract_tb(cause.__traceback__) if x.filename.startswith(str(LIBRARIES))]
        for frame in frames[-2:] if shows_traceback else ():
            text += f"\n    {os.path.relpath(frame.filename, LIBRARIES)}:{frame.lineno}: {frame.line}"
        return "skip" if isinstance(error, Skip) else "FAIL", text


@contextlib.contextmanager
def on_torch() -> Any:
    """Skip the case if Hugging Face's own code cannot run it."""
    try:
        yield
    except Exception as error:
        raise Skip from error


def as_tensors(values: Any, tensor: Callable[[np.ndarray], Any]) -> Any:
    """`values`, with each array in it made a tensor."""
    if isinstance(values, dict):
        return {key: as_tensors(value, tensor) for key, value in values.items()}
    if isinstance(values, list | tuple):
        return type(values)(as_tensors(value, tensor) for value in values)
    return tensor(values) if isinstance(values, np.ndarray) else values


def shake(model: torch.nn.Module) -> torch.nn.Module:
    """Zero biases and unit gains would hide mistakes."""
    for p in model.parameters():
        if p.requires_grad:
            p.data += 0.02 * torch.randn_like(p)
    return model.eval()


def weighting(shape: Any) -> np.ndarray:
    """The loss is the sum of an output times this."""
    return np.random.default_rng(1).normal(size=tuple(shape)).astype("f")


def agree(subject: str, found: np.ndarray, expected: np.ndarray, tolerance: float) -> str:
    """`tolerance` is a share of the largest expected value."""
    assert found.shape == expected.shape, f"{subject}: shape {found.shape}, not {expected.shape}"
    error = abs(found - expected).max() / abs(expected).max()
    assert error < tolerance, f"{subject}: off by {error:.1e}"
    return f"{subject} {error:.0e}"


def torch_gradients(model: torch.nn.Module, output: torch.Tensor) -> dict[str, np.ndarray]:
    (output * torch.tensor(weighting(output.shape))).sum().backward()
    return {older_name(k): p.grad.numpy() for k, p in model.named_parameters() if p.numel() and p.grad is not None}


def older_name(name: str) -> str:
    """MindONE knows weight normalization by torch's older names."""
    return re.sub(r"parametrizations\.weight\.original([01])", lambda found: "weight_" + "gv"[int(found[1])], name)


def mindspore_run(model: Any, forward: Callable[[], Any]) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The output, and the gradient of each weight by its name."""
    import mindspore as ms

    def loss() -> Any:
        output = forward()
        return (output * ms.tensor(weighting(output.shape))).sum(), output

    names, weights = zip(*((name, p) for name, p in model.parameters_and_names() if p.requires_grad))
    (_, output), gradients = ms.value_and_grad(loss, None, list(weights), has_aux=True)()
    return output.asnumpy(), {name: gradient.asnumpy() for name, gradient in zip(names, gradients)}


def gradients_agree(
    found: Mapping[str, np.ndarray], expected: Mapping[str, np.ndarray], renamed: Mapping[str, Any], tolerance: float
) -> str:
    """`renamed` is MindONE's table from torch's names to its own."""
    floor = 1e-2 * max(abs(g).max() for g in expected.values())  # some gradients are zero but for rounding
    errors = {
        name: abs(found[ours].reshape(g.shape) - g).max() / max(abs(g).max(), floor)
        for name, g in expected.items()
        if (ours := renamed.get(name, [name])[0]) in found
    }
    wrong = [f"{name} by {error:.0e}" for name, error in errors.items() if not error < tolerance]
    assert not wrong, f"{len(wrong)} of {len(errors)} gradients differ: {wrong[0]}"
    return f"{len(errors)} of {len(expected)} gradients {max(errors.values()):.0e}"
