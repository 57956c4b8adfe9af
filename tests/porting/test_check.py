"""`check`. No release of MindSpore has a name with "nothing" in it."""

import itertools
import os
from pathlib import Path

import pytest

from ms_compat import ops, porting
from ms_compat._core import left_out
from ms_compat.porting import _source
from ms_compat.porting._real_names import is_in_no_release
from tests.oracle import signatures
from tests.porting._support import write


def lacking(source):
    report = porting.check(write("a.py", source))
    assert not report.errors
    return [(finding.line, finding.name.removeprefix("mindspore.")) for finding in report.findings]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import mindspore\nmindspore.ops.nothing.deeper()", [(2, "ops.nothing")]),
        ("import mindspore.nothing.deeper as x", [(1, "nothing")]),
        ("import mindspore.Tensor", [(1, "Tensor")]),
        ("import mindspore.nn\nmindspore.nothing", [(2, "nothing")]),
        ("from mindspore.nn import (\n Dense,\n Nothing as N,\n)", [(3, "nn.Nothing")]),
        ("from mindspore.ops import operations as P\nQ = P\nQ.Nothing()", [(3, "ops.operations.Nothing")]),
        ("import mindspore as ms\na, b = ms.nn, ms.ops\nb.nothing", [(3, "ops.nothing")]),
        ("import mindspore as ms\ngetattr(ms.ops, 'nothing')", [(2, "ops.nothing")]),
        ("import importlib\nnn = importlib.import_module('mindspore.nn')\nnn.Nothing", [(3, "nn.Nothing")]),
        ("from mindspore import Tensor\nTensor.nothing", [(2, "Tensor.nothing")]),
        ("from mindspore import *\nTensor(1)\nnn.Nothing\nnothing(len)", [(3, "nn.Nothing"), (4, "nothing")]),
        ("def f():\n global o\n from mindspore import ops as o\ndef g():\n o.nothing", [(5, "ops.nothing")]),
        ("from mindspore import ops\ndef f(ops=ops.nothing): ops.other", [(2, "ops.nothing")]),
        ("from mindspore import ops\nclass A:\n ops = 1\n def f(self): ops.nothing", [(4, "ops.nothing")]),
        ("from mindspore import nn\nf'{nn.Nothing}'", [(2, "nn.Nothing")]),
        ("import ms_compat as ms\nms.nothing", [(2, "ms_compat.nothing")]),
    ],
)
def test_aliases_are_followed(source, expected):
    assert lacking(source) == expected


@pytest.mark.parametrize(
    "source",
    [
        "# mindspore.nothing\n'import mindspore.nothing'",
        "import mindspore_lite, mindspore_hub as ms\nms.nothing",
        "from . import mindspore\nmindspore.nothing",
        "from mindspore import ops\ndef f(ops): ops.nothing\n[ops.nothing for ops in ()]",
        "import mindspore as ms\nhasattr(ms, 'nothing'), getattr(ms, 'nothing', None)",
        "from mindspore import ops\nops.nothing = len\nops.nothing(())",
        "from mindspore import nn\nnet = nn.Dense(1, 1)\nnet.nothing",
        "from mindspore import *\nfrom numpy import *\nlinspace(0, 1)",
        "from mindspore import *\ndef f(a, *b):\n for c in b:\n  with a as d: print(c, d, f, __file__)",
        "from mindspore.boost.grad_accumulation import gradient_clear_op\nimport mindspore.ops.operations.math_ops",
        "import mindspore.dataset as ds\nds.GeneratorDataset, ds.config.set_seed",
        "from mindspore.dataset.vision import Inter\ndef f(how):\n how.upper()\n how = Inter.BILINEAR",
        "import mindspore as ms\ndef f(mode):\n mode.lower()\n mode = ms.GRAPH_MODE",
    ],
)
def test_what_is_no_finding(source):
    assert lacking(source) == []


def test_aliases_in_other_files_of_the_project():
    write("pkg/__init__.py", "from .compat import *")
    write("pkg/compat.py", "from mindspore import ops as F\nfrom pkg import model")
    write("pkg/model.py", "from . import F\nimport pkg.compat as c\nF.nothing\nc.F.nothing_else")
    assert [(f.file, f.line, f.name) for f in porting.check("pkg").findings] == [
        ("pkg/model.py", 3, "mindspore.ops.nothing"),
        ("pkg/model.py", 4, "mindspore.ops.nothing_else"),
    ]


def test_names_that_all_refer_to_each_other():
    """There are more ways round these assignments than could ever be walked."""
    tangle = "".join(f"x{a} = x{b}\nx{a} = x{b}.T\n" for a, b in itertools.permutations(range(14), 2))
    assert (1, "nothing") in lacking("x0.nothing\nimport mindspore as x13\n" + tangle)


def test_the_code_is_not_run():
    assert lacking("open('ran', 'w')\nimport mindspore.__main__") == [(2, "__main__")]
    assert os.listdir() == ["a.py"]


@pytest.mark.parametrize(
    ("header", "encoding", "line_end"),
    [("#", "utf-8-sig", "\r\n"), ("# coding: gbk", "gbk", "\r\n"), ("# 注释", "gbk", "\n"), ("#\f", "utf-8", "\r")],
)
def test_files_as_people_save_them(header, encoding, line_end):
    text = f"{header}\nimport mindspore as ms  # 模型\n\nprint('损失', ms.nothing)\n"
    assert lacking(text.replace("\n", line_end).encode(encoding)) == [(4, "nothing")]


def test_one_bad_file_is_reported_and_the_rest_go_on(monkeypatch):
    monkeypatch.setattr(_source, "MAX_BYTES", 1000)
    write("src/a_old.py", "\n\nx = 1\nprint 'x'")
    write("src/b_wide.py", "import mindspore".encode("utf-16"))
    write("src/c_large.py", "#" * 1001)
    write("src/d_deep.py", "(" * 999)
    os.mkfifo("src/e_pipe.py")
    write("src/模型.PY", "import mindspore.nothing")
    write("src/train", "#!/usr/bin/env python3\nimport mindspore.nothing")
    for ignored in ("src/.git/a.py", "src/env/a.py", "src/env/pyvenv.cfg", "src/README"):
        write(ignored, "import mindspore.nothing")
    report = porting.check("src", "src/模型.PY", "absent.py", write("book.ipynb", "{}"))
    assert [finding.file for finding in report.findings] == ["src/train", "src/模型.PY"]
    causes = ["a_old.py:2: Python cannot", "UTF-16", "limit", "nested", "regular file", "No such file", "notebook"]
    assert [cause in str(note) for cause, note in zip(causes, report.errors, strict=True)] == [True] * len(causes)


def test_nothing_to_check():
    Path("empty").mkdir()
    assert "no Python file" in porting.check("empty").errors[0].message
    with pytest.raises(FileNotFoundError, match="absent"):
        porting.check("absent")


def test_advice_is_on_calls_that_depend_on_the_release():
    source = """
        import numpy as np
        from mindspore import nn, ops
        x.transpose(0, 1)
        x.transpose(0, 2, 1), x.max(), x.max(axis=1), np.max(x, 1), x.asnumpy().max(1), np.ones(2).repeat(2)
        nn.SGD(weights)
        ops.split(x, 1, 2)
    """
    report = porting.check(write("a.py", source))
    assert (report.findings, report.api) == ([], "2.10")
    assert [note.line for note in report.advice] == [3, 5, 6]
    assert "a whole permutation; since then, swaps two axes" in report.advice[0].message


@pytest.mark.parametrize(
    ("names", "api", "advised"),
    [
        ("ms.ms_function", "2.5", [2, 3]),
        ("ms.ms_function, ms.jit", "2.5", [2]),
        ("ms.ms_function, ms.ops.operations.IsSubClass", "1.10", []),
        ("ms.set_device", "2.10", []),
    ],
)
def test_advice_is_on_the_releases_that_remain(names, api, advised):
    report = porting.check(write("a.py", f"import mindspore as ms\nx.transpose(0, 1)\nms.ops.std(x)\n{names}"))
    assert (report.api, [note.line for note in report.advice]) == (api, advised)
    assert not porting.check("a.py", api="2.0").advice


@pytest.mark.parametrize("sources", [range, lambda i: range(30)], ids=["layers", "circles"])
def test_modules_that_all_import_stars_from_each_other(sources):
    """There are 2^30 ways from the last to the first."""
    for i in range(30):
        imports = "".join(f"from m{j} import *\n" for j in sources(i)) if i else "from mindspore import ops\n"
        write(f"p/m{i}.py", imports + "ops.nothing\n")
    assert len(porting.check("p").findings) == 30


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ms.nothing", "import"),
        ("class A:\n x = ms.nothing", "import"),
        ("@ms.nothing\ndef f(): pass", "import"),
        ("def f(x=ms.nothing): ms.nothing", "import"),
        ("def f(x: ms.nothing): pass", "import"),
        ("try: from mindspore import nothing\nexcept ModuleNotFoundError: pass", "import"),
        ("try: ms.nothing\nexcept ImportError: pass", "import"),
        ("try: ms.nothing\nexcept Exception: raise", "import"),
        ("def f():\n from mindspore import nothing", "call"),
        ("f = lambda: ms.nothing", "call"),
        ('if __name__ == "__main__": ms.nothing', "call"),
        ("try:\n def f(): ms.nothing\nexcept Exception: pass", "call"),
        ("try: import mindspore.nothing\nexcept (OSError, ModuleNotFoundError): pass", "nothing"),
        ("def f():\n try: ms.nothing\n except AttributeError: pass", "nothing"),
        ("if TYPE_CHECKING: from mindspore import nothing", "nothing"),
        ("from __future__ import annotations\ndef f(x: list[ms.nothing]): pass", "nothing"),
    ],
)
def test_what_a_finding_stops(source, expected):
    (finding,) = porting.check(write("a.py", f"{source}\nimport mindspore as ms")).findings
    assert finding.stops == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ops.nothing", True),
        ("ops.functional.nothing", True),
        ("Tensor.nothing", True),
        ("dataset.vision.Inter.NOTHING", True),
        ("nn.Dense.nothing", False),
        ("ops._op_impl.nothing", False),
        ("ops.P.Add", False),
        ("nn.ResizeBilinear", False),
        ("mint.nn.functional.conv2d", False),
    ],
)
def test_which_names_mindspore_lacks(name, expected):
    assert is_in_no_release(f"mindspore.{name}") is expected


def test_the_index_has_each_recorded_name():
    names = {name for release in signatures.RELEASES for name in signatures.load(release)}
    names = {name for name in names if "validator." not in name.lower()}  # a class in 1.10, and later a module
    assert not [name for name in names if is_in_no_release(f"mindspore.{name}")]


def test_a_name_that_refuses_to_run_is_lacking(monkeypatch):
    monkeypatch.setattr(ops, "refuser", left_out.function("refuser", left_out.ASCEND), raising=False)
    report = porting.check(
        write("a.py", "from mindspore.ops import refuser"), write("b.py", "from mindspore.ops import *\nrefuser()")
    )
    assert [(f.name, f.stops, f.left_out) for f in report.findings] == [
        ("mindspore.ops.refuser", "call", left_out.ASCEND)
    ] * 2
