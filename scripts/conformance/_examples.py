"""The examples in the docstrings of a real release. They are read from it, and are not kept in this project."""

from __future__ import annotations

import ast
import doctest
import importlib
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import _harness as harness

MODULES = (
    "", "amp", "common.initializer", "dataset", "dataset.transforms", "dataset.vision", "experimental.optim",
    "experimental.optim.lr_scheduler", "mint", "mint.linalg", "mint.nn", "mint.nn.functional", "mint.optim",
    "mint.special", "nn", "nn.probability.distribution", "numpy", "ops", "rewrite", "scipy.linalg", "train",
)  # fmt: skip
CLASSES = ("Tensor", "Parameter", "CSRTensor", "COOTensor", "nn.Cell")
# Examples that need a network, a cluster, a compiler or files of the reader's.
NEEDS_MORE = re.compile(
    r"https?:|download|communication|distributed|\binit\(|msrun|mpirun|/path/to|Custom\b|ms_kernel|"
    r"@kernel|[Pp]rofiler|MINDIR|mindir|\.so\b|_ps_context|parallel|cache|subprocess|os\.system|socket"
)


def load(release: str) -> dict[str, str]:
    """The source of each example, by the first public name that has it."""
    path = harness.REFERENCES / f"examples-{release}.json"
    if not path.exists():
        subprocess.run([harness.reference_python(release), __file__, path], check=True)
    return json.loads(path.read_text())


def _collect() -> dict[str, str]:
    owners = {}
    for name in MODULES:
        try:
            owners[name] = importlib.import_module(f"mindspore.{name}".rstrip("."))
        except ImportError:
            continue
    for name in CLASSES:
        module, _, attribute = name.rpartition(".")
        owners[name] = getattr(owners[module], attribute)
    names: dict[str, str] = {}
    for prefix, owner in owners.items():
        for name in dir(owner):
            source = "" if name.startswith("_") else _example(getattr(owner, name, None))
            if source and not NEEDS_MORE.search(source):
                names.setdefault(source, f"{prefix or 'mindspore'}.{name}")
    return {name: source for source, name in names.items()}


def _example(member: object) -> str:
    if isinstance(member, int) or inspect.ismodule(member) or not isinstance(member.__doc__, str):
        return ""
    try:
        source = "".join(example.source for example in doctest.DocTestParser().get_examples(member.__doc__))
        return ast.unparse(ast.parse(source))
    except (ValueError, SyntaxError):
        return ""


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(_collect()))
