"""Files under Windows' rules: there is no `pread`, and neither a read-only file nor an open one can be displaced."""

import contextlib
import os
import stat
import sys
import types
from pathlib import Path

import numpy as np
import pytest

import ms_compat as ms
from ms_compat.formats import atomic
from ms_compat.formats.mindrecord import journal
from ms_compat.mindrecord import FileReader, FileWriter

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it finds the open files in /proc")


def open_files():
    for link in Path("/proc/self/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            yield link.readlink()


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    def guarded(function):
        def call(*paths, **options):
            target = Path(paths[-1]).resolve()
            is_displaced = target.is_file() and options.get("dir_fd") is None
            if is_displaced and (not target.stat().st_mode & stat.S_IWUSR or target in open_files()):
                raise PermissionError(13, "Access is denied")
            return function(*paths, **options)

        return call

    monkeypatch.delattr(os, "pread")
    for name in ("replace", "unlink"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    for module in (atomic, journal):
        monkeypatch.setattr(module, "sys", types.SimpleNamespace(platform="win32"))


def save(value):
    ms.save_checkpoint([{"name": "w", "data": ms.Tensor([value])}], "a.ckpt")


def saved():
    assert os.listdir() == ["a.ckpt"] and stat.S_IMODE(os.stat("a.ckpt").st_mode) == stat.S_IRUSR
    return ms.load_checkpoint("a.ckpt")["w"].item()


def test_a_checkpoint_is_replaced():
    save(1.0)
    save(2.0)
    assert saved() == 2


def test_a_checkpoint_that_is_open_stays_as_it_was():
    save(1.0)
    with open("a.ckpt", "rb"), pytest.raises(PermissionError, match=r"a\.ckpt"):
        save(2.0)
    assert saved() == 1


def test_records_are_overwritten_and_read():
    for value in (1, 2):
        writer = FileWriter("a.mindrecord", overwrite=True)
        writer.add_schema({"n": {"type": "int32"}, "x": {"type": "int64", "shape": [-1]}})
        writer.write_raw_data([{"n": value, "x": np.arange(value)}])
        writer.commit()
    reader = FileReader("a.mindrecord")
    assert [(row["n"], row["x"].tolist()) for row in reader.get_next()] == [(2, [0, 1])]
    reader.close()
