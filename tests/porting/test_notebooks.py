"""`check`, `convert` and the choice of a release, on notebooks."""

import json
import random

import pytest
from click.testing import CliRunner

from ms_compat import porting
from ms_compat._project import _notebook
from ms_compat.cli import main
from tests.porting._support import notebook, write


@pytest.mark.parametrize(
    ("cell", "line"),
    [
        ("ms.nothing", 1),
        ("\n\n%matplotlib inline\n!ls 'a\nfiles = !ls\nms.nothing", 6),
        ("!echo a \\\n  b \\\n  c\nms.nothing", 4),
        ("%%time\n%env A=1\nms.nothing", 3),
        ("for i in x:\n    !echo {i}\n    %time y = ms.nothing", 3),
        ("  a = 1\r\n  ms.nothing\r\n", 2),
        ("a = (1\n% ms.nothing)", 2),
        ("len?\nawait ms.nothing", 2),
        ("# coding: gbk\n'模\f型\u2028'\nms.nothing", 3),
    ],
)
def test_a_finding_has_its_cell_and_line(cell, line):
    cells = "import mindspore as ms", None, "%%bash\nms.other $(", "pip install x", "", cell
    report = porting.check(notebook("书.IPYNB", *cells))
    assert not report.errors
    assert [(found.cell, found.line, found.name) for found in report.findings] == [(6, line, "mindspore.nothing")]


def test_a_broken_cell_is_named_and_the_rest_are_checked():
    notebook("src/a.ipynb", "import mindspore as ms", "\nprint 'x'", "ms.set_context(nothing=1)")
    notebook("src/.ipynb_checkpoints/a.ipynb", "import mindspore.nothing")
    result = CliRunner().invoke(main, ["check", "src"])
    assert result.exit_code == 2
    assert "a.ipynb:cell 2:2: Python cannot read it" in result.stderr
    assert "a.ipynb:cell 3:1: mindspore.set_context refuses this call" in result.stdout
    assert "0 missing names and 1 refused argument in 1 file of 4 lines" in result.stdout


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"nbformat": 4}', b'{"nbformat": 9}', "{}".encode("utf-16")])
@pytest.mark.parametrize("command", [["check"], ["convert", "--diff"], ["run"]])
def test_a_file_that_is_no_notebook(command, content):
    result = CliRunner().invoke(main, [*command, str(write("a.ipynb", content))])
    assert result.exit_code == 2
    assert "no notebook" in result.stderr


def test_the_limit(monkeypatch):
    monkeypatch.setattr(_notebook, "MAX_BYTES", 10)
    assert "limit" in porting.check(notebook("a.ipynb", "1")).errors[0].message


@pytest.mark.parametrize(
    ("cell", "release", "reason"),
    [
        ("!pip install -q numpy \\\n 'mindspore==2.2.14'", "2.2.14", "a.ipynb asks for mindspore==2.2.14"),
        ("%env A=1\nmindspore.ops.ReLUV2()", None, "a.ipynb:cell 2:2 uses"),
    ],
)
def test_the_release_comes_from_the_notebook(cell, release, reason, monkeypatch):
    monkeypatch.delenv("MS_COMPAT_API", raising=False)
    report = porting.check(notebook("a.ipynb", "import mindspore", cell))
    assert reason in report.reason
    assert report.api == release or (release is None and report.api != "2.10")


PIN = 'import ms_compat\nms_compat.set_api("2.0")\n'
LATER_CELLS = [
    ("from mindspore import nn  # 模型 mindspore", "from ms_compat import nn  # 模型 mindspore"),
    ("!pip show mindspore\nimport mindspore\n", "!pip show mindspore\nimport ms_compat as mindspore\n"),
    ("%%time\r\n'é'; import mindspore.nn as nn", "%%time\r\n'é'; import ms_compat.nn as nn"),
    ("\n  import mindspore as a, mindspore as b", "\n  import ms_compat as a, ms_compat as b"),
    ("%time from mindspore import ops", "%time from ms_compat import ops"),
    ('print(\'"source": "import mindspore"\')', 'print(\'"source": "import mindspore"\')'),
    (None, None),
]


@pytest.mark.parametrize("seed", range(12))
def test_convert_changes_only_the_imports_however_the_file_is_laid_out(seed):
    rng = random.Random(seed)
    cells = [(None, None), ("import mindspore as ms", f"{PIN}import ms_compat as ms"), *rng.choices(LATER_CELLS, k=8)]
    layout = dict(indent=rng.choice([1, 2, "\t"]), ensure_ascii=rng.random() < 0.5, as_lines=rng.random() < 0.7)
    layout |= dict(newline=rng.choice(["\n", "\r\n"]), encoding=rng.choice(["utf-8", "utf-8-sig"]))
    old, new = (
        notebook(name, *side, **layout)
        for name, side in zip(("a.ipynb", "b.ipynb"), zip(*cells, strict=True), strict=True)
    )
    porting.convert(old, "c.ipynb", api="2.0")
    assert old.with_name("c.ipynb").read_bytes() == new.read_bytes()
    assert not porting.convert("c.ipynb", api="2.0").changed


def test_convert_pins_before_a_magic_and_names_what_it_leaves():
    book = notebook("a.ipynb", "%time import mindspore as ms", "%%writefile a.py\nimport mindspore")
    report = porting.convert(book, "b.ipynb", api="2.0")
    assert [(note.cell, note.line) for note in report.warnings] == [(2, 2)]
    assert "".join(json.loads(book.with_name("b.ipynb").read_text())["cells"][0]["source"]) == (
        f"{PIN}%time import ms_compat as ms"
    )
    assert "+++ a.ipynb:cell 1\n" in porting.convert(book).diff
