"""`convert`."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import ms_compat
from ms_compat import porting
from tests.porting._support import disk_full_after, files_in, write

PIN = 'import ms_compat\nms_compat.set_api("2.0")\n'


def converted(source, **options):
    """A second run must change nothing."""
    porting.convert(write("a.py", source), "b.py", force=True, **options)
    assert not porting.convert("b.py", **options).changed
    return Path("b.py").read_bytes()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("import mindspore", "import ms_compat as mindspore"),
        ("import os,mindspore  as  ms # mindspore", "import os,ms_compat  as  ms # mindspore"),
        ("import mindspore.nn as nn", "import ms_compat.nn as nn"),
        ("import mindspore.nn, os", "import ms_compat.nn, ms_compat as mindspore, os"),
        ("from \\\n mindspore . ops import (mindspore,\n)", "from \\\n ms_compat . ops import (mindspore,\n)"),
        ("if x:\n\ty = '模型'; from mindspore import *", "if x:\n\ty = '模型'; from ms_compat import *"),
        ("import_module(f'mindspore.{x}')", "import_module(f'ms_compat.{x}')"),
        ("importlib.util.find_spec('mindspore')", "importlib.util.find_spec('ms_compat')"),
        ("import mindspore_lite\nfrom .mindspore import x\n'import mindspore'\nimport_module('mindspore' + x)", None),
    ],
)
def test_only_imports_change(before, after):
    assert converted(before) == (after or before).encode()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [("", "utf-8"), ("", "utf-8-sig"), ("# -*- coding: GBK -*- 作者\n", "gbk"), ("# 作者\n", "gbk")],
)
def test_every_other_byte_stays(header, encoding, line_end):
    def saved(pin, package):
        text = f'{header}"""模型"""\n\f\n{pin}import {package} as ms  \nx = "丂"; from {package} import nn # 注释'
        return text.replace("\n", line_end).encode(encoding)

    assert converted(saved("", "mindspore"), api="2.0") == saved(PIN, "ms_compat")


@pytest.mark.parametrize(
    ("head", "rest"),
    [
        ("#!/usr/bin/python\n'Doc'\nfrom __future__ import annotations\n", "import {} as ms\n"),
        ("import os\n", "try:\n    import {} as ms\nexcept ImportError:\n    pass\n"),
        ("", "@cache\ndef f():\n    from {} import nn\n"),
    ],
)
def test_the_release_is_pinned_before_the_first_import(head, rest):
    pinned = converted(head + rest.format("mindspore"), api="2.0")
    assert pinned.decode() == head + PIN + rest.format("ms_compat")
    assert converted(pinned, api="1.10") == pinned.replace(b"2.0", b"1.10")
    assert converted(pinned) == pinned


def test_the_result_runs_under_plain_python():
    source = """
        import mindspore.ops
        from mindspore.boost.grad_accumulation import gradient_clear_op
        from mindspore.dataset.engine.datasets import GeneratorDataset
        from mindspore.numpy import *
        import sys
        print(mindspore.__version__, (arange(7, 8) / 2).tolist(), "mindspore" in sys.modules)
    """
    converted(source, api="2.0")
    environment = {**os.environ, "PYTHONPATH": str(Path(ms_compat.__file__).parents[1])}
    result = subprocess.run([sys.executable, "b.py"], capture_output=True, text=True, env=environment, timeout=300)
    assert result.stdout == "2.0.0 [3] False\n", result.stderr


def project():
    write("src/train", "#!/usr/bin/env python\nimport mindspore as ms\n").chmod(0o751)
    write("src/模型/net.py", "from mindspore import nn\n").chmod(0o444)
    write("src/模型/data.bin", bytes(range(256)) * 20)
    write("src/requirements.txt", "mindspore==2.0.0\n")
    write("src/.venv/lib.py", "import mindspore\n")
    Path("src/empty").mkdir(0o700)
    Path("src/link.py").symlink_to("模型/net.py")
    return files_in("src")


def test_a_tree_keeps_its_other_files_modes_and_links():
    def modes(root):
        return {path.relative_to(root): stat.filemode(path.lstat().st_mode) for path in Path(root).rglob("*")}

    before = project()
    report = porting.convert("src", "out")
    assert (report.api, report.reason) == ("2.0", "requirements.txt asks for mindspore==2.0.0")
    assert (report.changed, report.warnings, report.errors) == (["src/train", "src/模型/net.py"], [], [])
    changes = dict.fromkeys(["模型/net.py", "link.py"], f"{PIN}from ms_compat import nn\n".encode())
    changes["train"] = f"#!/usr/bin/env python\n{PIN}import ms_compat as ms\n".encode()
    assert (files_in("src"), files_in("out"), modes("out")) == (before, before | changes, modes("src"))
    assert not porting.convert("out", "again").changed
    assert files_in("again") == files_in("out")


def test_what_cannot_be_converted_is_named_and_copied():
    write("src/a.py", "import mindspore\nprint 'x'\n")
    write("src/b.ipynb", "{}")
    write("src/c.py", "import mindspore as ms\nversion('mindspore')\n")
    Path("src/d.py").symlink_to(write("outside.py", "import mindspore").resolve())
    report = porting.convert("src", "out")
    assert [(note.file, note.line) for note in report.errors] == [("src/a.py", 2), ("src/b.ipynb", None)]
    assert [note.file for note in report.warnings] == ["src/c.py", "src/d.py"]
    assert files_in("out") == files_in("src") | {"c.py": b"import ms_compat as ms\nversion('mindspore')\n"}
    with pytest.raises(ValueError, match=r"a\.py:2"):
        porting.convert("src/a.py", "single.py")
    assert not Path("single.py").exists()


def test_a_diff_writes_nothing():
    report = porting.convert(write("a.py", "x = 1\nimport mindspore as ms"))
    ending = "\\ No newline at end of file\n"
    lines = f" x = 1\n-import mindspore as ms\n{ending}+import ms_compat as ms\n{ending}"
    assert report.diff == f"--- a.py\n+++ a.py\n@@ -1,2 +1,2 @@\n{lines}"
    assert os.listdir() == ["a.py"]


@pytest.mark.parametrize("output", ["src", "alias", "src/out", ".", "src/../src/"])
def test_not_even_force_writes_over_the_input(output):
    before = project()
    Path("alias").symlink_to("src")
    with pytest.raises(ValueError, match="input"):
        porting.convert("src", output, force=True)
    assert files_in("src") == before


def test_force_replaces_files_keeps_others_and_writes_through_no_link():
    write("src/a.py", "import mindspore as ms")
    write("out/mine.txt", "mine")
    Path("out/a.py").symlink_to("../src/a.py")
    porting.convert("src", "out", force=True)
    assert files_in("out") == {"a.py": b"import ms_compat as ms", "mine.txt": b"mine"}
    assert files_in("src") == {"a.py": b"import mindspore as ms"}


@pytest.mark.parametrize("old", [None, "out/train"])
def test_a_failed_write_changes_nothing(old):
    project()
    old and write(old, "old")
    before = files_in()
    with pytest.raises(OSError, match="too large: 'out'"), disk_full_after(1000):
        porting.convert("src", "out", force=True)
    assert files_in() == before
