"""Undoing what a script did to files. An audit hook lasts, so each script gets a process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from ms_compat.porting._script import journal
from tests.porting._support import files_in, write


def run_and_undo(code):
    folder = Path("scratch/side")
    folder.mkdir(parents=True)
    since = folder.stat().st_mtime_ns
    begin = f"runpy.run_path({journal.__file__!r})['Journal'](pathlib.Path('../scratch/side')).begin()"
    subprocess.run(
        [sys.executable, "-c", f"import os, pathlib, runpy, shutil; {begin}; {code}"], cwd="home", check=True
    )
    journal.Journal(folder).undo(since)


@pytest.fixture(autouse=True)
def home():
    for name in ("a.txt", "数据/b.txt", "数据/deep/c.txt"):
        os.utime(write(f"home/{name}", name), (1e9, 1e9))
    Path("home/link").symlink_to("a.txt")


@pytest.mark.parametrize(
    "code",
    [
        "open('a.txt', 'a').write('x'); open('a.txt', 'w').write('y'); os.chmod('a.txt', 0o400)",
        "open('link', 'w').write('x')",
        "open('a.txt', 'a').write('x'); os.rename('a.txt', 'b.txt'); open('a.txt', 'w').write('y')",
        "os.makedirs('数据/new/er'); os.removedirs('数据/new/er')",
        "os.truncate('a.txt', 0)",
        "os.remove('link'); open('link', 'w').write('x')",
        "open('new', 'w').write('x'); os.replace('new', 'a.txt')",
        "os.mkdir('out'); os.rename('数据', 'out/moved'); os.rename('a.txt', 'b.txt')",
        "shutil.rmtree('数据'); os.makedirs('数据/deep'); open('数据/deep/c.txt', 'w').write('x')",
        "os.remove('a.txt'); os.mkdir('a.txt'); open('a.txt/x', 'w')",
        "shutil.copytree('数据', 'copy'); shutil.copy2('a.txt', 'b.txt'); os.symlink('数据', 'other')",
        "os.makedirs('数据', exist_ok=True); os.mkdir('out'); os.system('echo x > out/native')",
        "os.waitpid(os.fork() or open('a.txt', 'w') and os._exit(0), 0)",
        "open(os.devnull, 'w').write('x'); open(b'bytes', 'wb')",
    ],
)
def test_a_run_is_undone(code):
    before = files_in("home")
    run_and_undo(code)
    assert (files_in("home"), os.readlink("home/link"), os.stat("home/a.txt").st_mtime) == (before, "a.txt", 1e9)


def test_a_file_that_another_program_moved_is_not_lost():
    run_and_undo("os.mkdir('out'); os.system('mv 数据 out')")
    assert Path("home/out/数据/b.txt").read_text() == "数据/b.txt"
