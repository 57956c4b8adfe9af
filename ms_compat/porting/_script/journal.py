"""A list of the files that a script changes, with copies of what they held, so that its run can be undone."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_CHANGES = {
    "os.link": [(1, 3)],
    "os.mkdir": [(0, 2)],
    "os.remove": [(0, 1)],
    "os.rename": [(0, 2), (1, 3)],
    "os.rmdir": [(0, 1)],
    "os.symlink": [(1, 2)],
    "shutil.rmtree": [(0, 1)],
}
"""For each audit event, the places of a path and of the descriptor of the folder that it starts from."""


class Journal:
    """It lies in `folder`, and leaves out what happens in the folder above that."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._entries = self._folder / "journal.jsonl"
        self._noted: set[Path] = set()
        self._busy = threading.local()

    def begin(self) -> None:
        """Note what this process and its forks change through Python."""
        sys.addaudithook(self._audit)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            if args[2] & _WRITES and not isinstance(args[0], int):
                self.note(os.path.realpath(args[0]))
        elif event == "os.truncate" and not isinstance(args[0], int):
            self.note(os.path.realpath(args[0]))
        for path, start in _CHANGES.get(event, ()):
            is_plain = len(args) <= start or args[start] in (None, -1)
            if is_plain and not (event == "os.mkdir" and os.path.lexists(args[path])):
                self.note(args[path])

    def note(self, name: Any) -> None:
        """Call this before the file or folder changes."""
        given = Path(os.fsdecode(name))
        path = Path(os.path.realpath(given.parent), given.name)
        is_ours = self._folder.parent in path.parents or "__pycache__" in path.parts
        if is_ours or getattr(self._busy, "now", False) or self._noted.intersection([path, *path.parents]):
            return
        self._busy.now = True
        try:
            copy = None
            if os.path.lexists(path):
                if not (path.is_symlink() or path.is_dir() or path.is_file()):
                    return
                copy = os.path.join(tempfile.mkdtemp(dir=self._folder), "before")
                _copy(path, copy)
            with self._entries.open("a", encoding="ascii") as file:
                file.write(json.dumps([str(path), copy]) + "\n")
            if copy is None or not path.is_dir():
                self._noted.add(path)
        finally:
            self._busy.now = False

    def undo(self, since: int) -> None:
        """Put back what was there. A file older than `since`, in nanoseconds, is not the script's, and stays."""
        lines = self._entries.read_text(encoding="ascii").splitlines() if self._entries.exists() else []
        for path, copy in map(json.loads, reversed(lines)):
            if copy is None:
                _remove_newer(Path(path), since)
            else:
                Path(path).parent.mkdir(parents=True, exist_ok=True)
                _copy(copy, path)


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
    if os.path.isfile(target) and not os.access(target, os.W_OK):
        os.remove(target)  # MindSpore makes its checkpoints read-only
    shutil.copy2(source, target, follow_symlinks=False)


def _remove_newer(path: Path, since: int) -> None:
    if path.is_dir() and not path.is_symlink():
        for child in list(path.iterdir()):
            _remove_newer(child, since)
        with contextlib.suppress(OSError):  # it still holds something
            path.rmdir()
    elif os.path.lexists(path) and path.lstat().st_mtime_ns >= since:
        path.unlink()
