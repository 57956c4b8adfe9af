"""What editors, type checkers and `help` see."""

import importlib
import inspect
import os
import pydoc
import subprocess
import sys
from pathlib import Path

import jedi
import pytest

import ms_compat as ms
from ms_compat import _imports
from ms_compat.porting._real_names import is_in_no_release
from tests.oracle import signatures

ROOT = Path(__file__).parents[1]

VALID = """
x = ms.Tensor([[1.0, 2.0]], ms.float32)
y: ms.Tensor = x.mean(dim=0) + x.mean(axis=0, keep_dims=True).squeeze(dim=0) + x.sum(dim=1, keepdim=True)
y = ms.mint.add(x, x, alpha=2) + ms.numpy.zeros((1, 2)) + ms.ops.functional.softmax(x)
y = x.flatten(start_dim=0).add_(1, alpha=2).repeat(2, 1).std(dim=0, correction=1)
values, indices = x.max(dim=0)
ms.ops.operations.Add()(x, x)
ms.dataset.NumpySlicesDataset([1]).batch(1)
ms.dataset.vision.Resize(2)
ms.mint.nn.functional.relu(x)
ms.nn.Dense(2, 3).set_train()
ms.jit(len)([])
"""
ONLY_AS_MINDSPORE = """
import mindspore.ops.operations as P
import mindspore.common.dtype as mstype
from mindspore.nn.optim.sgd import SGD
from mindspore.ops import functional as F
from mindspore.ops.operations.math_ops import MatMul
from mindspore.train.callback import LossMonitor
from mindspore.train.serialization import load_checkpoint, merge_sliced_parameter
y = F.log_softmax(x).astype(ms.bool).astype(mstype.int32) + ms.numpy.negative(a=x)
ms.run_check()
ms.SymbolTree.create(ms.nn.ReLU())
"""
MISTAKES = ["ms.ops.nothing", "x.nothing()", "x.mean(nothing=0)", "ms.dataset.Nothing", "text: str = ms.ops.relu(x)"]


def every_public_name():
    for path in ("", *signatures.MODULES, *signatures.DEEP_MODULES):
        module = importlib.import_module(f"ms_compat.{path}".rstrip("."))
        for name, value in vars(module).items():
            whole = f"{path}.{name}".lstrip(".")
            if name[0] != "_" and not inspect.ismodule(value) and not is_in_no_release(f"mindspore.{whole}"):
                yield from () if signatures._is_foreign(value) else [f"ms.{whole}\n"]


def test_the_stubs_are_current():
    result = subprocess.run([sys.executable, ROOT / "scripts/write_stubs.py", "--check"], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()


def test_the_valid_code_runs():
    exec(VALID, names := {"ms": ms})
    assert names["indices"].tolist() == [0, 0]
    assert names["x"].max(None, False, 5.0, where=True).item() == 5.0  # `initial` by position, as in 1.10


def test_mypy_accepts_valid_code_and_finds_mistakes(monkeypatch):
    """Libraries are not followed, since torch alone would take a minute."""
    lazy = "".join(f"ms.{path}\n" for path in _imports._LOADED_ON_FIRST_USE)
    expected = set()
    all_names = ONLY_AS_MINDSPORE + "".join(every_public_name())
    for name, root, more in (("a.py", "mindspore", all_names), ("b.py", "ms_compat", "")):
        valid = f"import {root} as ms\n{VALID}{lazy}{more}"
        Path(name).write_text(valid + "\n".join(MISTAKES))
        expected |= {f"{name}:{valid.count(chr(10)) + number}" for number in range(1, len(MISTAKES) + 1)}
    Path("mypy.ini").write_text("[mypy]\nno_site_packages = True\nfollow_imports = silent\n")
    Path("mindspore").symlink_to(ROOT / "mindspore-stubs")  # mypy knows the suffix only in site-packages
    monkeypatch.setenv("MYPYPATH", str(ROOT))
    result = subprocess.run(
        [sys.executable, "-m", "mypy", "--cache-dir", os.devnull, "a.py", "b.py"], capture_output=True, text=True
    )
    found = {line.partition(": error")[0] for line in result.stdout.splitlines() if ": error" in line}
    assert found == expected, result.stdout + result.stderr


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("mindspore.", {"Tensor", "dataset", "mint", "ops", "set_context", "float32"}),
        ("mindspore.ops.", {"softmax", "Conv2D", "functional", "operations"}),
        ("mindspore.dataset.vision.", {"Resize"}),
        ("mindspore.ops.relu(x).", {"mean", "add_", "asnumpy"}),
    ],
)
def test_jedi_completes(typed, names, monkeypatch):
    monkeypatch.setattr(jedi.settings, "cache_directory", str(Path("jedi").absolute()))
    project = jedi.Project(".", sys_path=[str(ROOT)])
    script = jedi.Script(f"import mindspore\n{typed}", project=project, environment=jedi.InterpreterEnvironment())
    assert names <= {completion.name for completion in script.complete()}


def test_help_has_real_names_and_parameters():
    for name in ("add", "add_", "fill_", "narrow", "sum", "max", "flatten", "repeat", "index_add", "scatter_add"):
        method = getattr(ms.Tensor, name)
        assert f"\n{name}(" in pydoc.render_doc(method, renderer=pydoc.plaintext)
        assert "kwargs" not in inspect.signature(method).parameters
