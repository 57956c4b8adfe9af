"""A list of the files that a script changes, with copies of what they held, so that its run can be undone."""

from __future__ import annotations

import contextlib
import filecmp
import json
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_TARGETS = {"os.link": 1, "os.mkdir": 0, "os.remove": 0, "os.rename": 1, "os.rmdir": 0, "os.symlink": 1}
"""For each audit event, the place of the path that changes. Descriptors of folders follow, or -1."""


class Journal:
    """It lies in `folder`, and leaves out what happens in the folder above that."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._entries = self._folder / "journal.jsonl"
        self._written: set[Path] = set()
        self._busy = threading.local()

    def begin(self) -> None:
        """Note what this process and its forks change through Python."""
        sys.addaudithook(self._audit)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if getattr(self._busy, "now", False):
            return
        if event == "os.truncate" or (event == "open" and args[2] & _WRITES):
            path = None if isinstance(args[0], int) else Path(os.path.realpath(os.fsdecode(args[0])))
            if path is not None and path not in self._written:
                self.note(path)
                self._written.add(path)
        elif event == "shutil.rmtree":
            self.note(args[0], whole=True)
        elif event in _TARGETS and args[-1] == -1 and not (event == "os.mkdir" and os.path.lexists(args[0])):
            self.note(args[_TARGETS[event]])
            if event == "os.rename" and not self._is_ours(source := _located(args[0])):
                self._write("moved", source, _located(args[1]))

    def note(self, name: Any, whole: bool = False) -> None:
        """Call this before the file changes. A folder that is not empty can change only as a `whole`."""
        path = _located(name)
        if self._is_ours(path):
            return
        self._written.difference_update(list(self._written) if whole else [path])
        if not os.path.lexists(path):
            self._write("absent", path, "")
        elif path.is_symlink() or path.is_file() or (path.is_dir() and (whole or not os.listdir(path))):
            with self._unwatched():
                copy = Path(tempfile.mkdtemp(dir=self._folder), "before")
                _copy(path, copy)
            self._write("copied", path, copy)

    def _is_ours(self, path: Path) -> bool:
        return self._folder.parent in path.parents or "__pycache__" in path.parts

    def _write(self, kind: str, path: Path, other: Path | str) -> None:
        if kind == "moved":
            self._written.clear()
        with self._unwatched(), self._entries.open("a", encoding="ascii") as file:
            file.write(json.dumps([kind, str(path), str(other)]) + "\n")

    @contextlib.contextmanager
    def _unwatched(self) -> Iterator[None]:
        self._busy.now = True
        try:
            yield
        finally:
            self._busy.now = False

    def undo(self, since: int) -> None:
        """Put back what was there. The script began at `since`, in nanoseconds."""
        lines = self._entries.read_text(encoding="ascii").splitlines() if self._entries.exists() else []
        for kind, path, other in map(json.loads, reversed(lines)):
            if kind == "absent":
                _remove(Path(path), since)
            elif kind == "copied":
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                _copy(other, path)
            elif os.path.lexists(other) and not os.path.lexists(path):
                os.rename(other, path)


def _located(name: Any) -> Path:
    """Its last part may be a link."""
    path = Path(os.fsdecode(name))
    return Path(os.path.realpath(path.parent), path.name)


def _copy(source: Any, target: Any) -> None:
    """Links stay links, and a folder is merged into one that exists."""
    if os.path.islink(target) or (os.path.islink(source) and os.path.isfile(target)):
        os.remove(target)
    if os.path.isdir(source) and not os.path.islink(source):
        os.makedirs(target, exist_ok=True)
        for name in os.listdir(source):
            _copy(os.path.join(source, name), os.path.join(target, name))
        shutil.copystat(source, target)
        return
    if os.path.isfile(target) and filecmp.cmp(source, target, shallow=False):
        with contextlib.suppress(PermissionError):  # for want of which the script's change failed too
            shutil.copystat(source, target)
        return
    if os.path.isfile(target) and not os.access(target, os.W_OK):
        _unlink(target)
    shutil.copy2(source, target, follow_symlinks=False)


def _remove(path: Path, since: int) -> None:
    """Native code wrote what is left in a folder. But an old file was moved there, and stays."""
    if path.is_dir() and not path.is_symlink():
        for child in list(path.iterdir()):
            if (child.is_dir() and not child.is_symlink()) or child.lstat().st_mtime_ns >= since:
                _remove(child, since)
        with contextlib.suppress(OSError):  # it still holds something
            path.rmdir()
    elif os.path.lexists(path):
        _unlink(path)


def _unlink(path: Any) -> None:
    """MindSpore makes its checkpoints read-only, and Windows removes no such file."""
    try:
        os.remove(path)
    except PermissionError:
        os.chmod(path, 0o600)
        os.remove(path)
