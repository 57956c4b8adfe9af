"""What belongs to a project.

Its folder is that of the script, or of the package that holds the script. Its code is what the script imports and,
unless the script stands alone, the Python files in that folder, in its packages, and beside those that are imported.
No other folder is listed, so data, outputs and other projects play no part.
"""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from ms_compat._project._code import Code, Import

MAX_ENTRIES = 5000
"""A folder with more holds data, and only what is imported from it is read."""

_TOPS = (".git", "pyproject.toml", "setup.cfg", "setup.py")
_MARKS = (*_TOPS, "requirements.txt", "requirements", "environment.yml", "environment.yaml")
_INSTALLED = {"site-packages", "dist-packages"}
_SHARED_NAMES = {"desktop", "documents", "downloads", "桌面", "文档", "下载"}


@dataclasses.dataclass(frozen=True)
class Start:
    """Where a program, or a job on some code, begins."""

    folder: Path
    files: tuple[Path, ...] = ()
    text: str | None = None
    """Code that is in no file."""
    is_whole: bool = False
    """Whether all the code in the folder is meant."""

    @classmethod
    def of_files(cls, *files: str | os.PathLike[str]) -> Start:
        paths = tuple(Path(os.path.realpath(file)) for file in files)
        return cls(_outside_packages(Path(os.path.commonpath([path.parent for path in paths]))), paths)

    @classmethod
    def of_module(cls, name: str, folder: str | os.PathLike[str] = ".") -> Start:
        """As `python -m` finds it. An installed tool, such as pytest, works on the project in `folder`."""
        home = Path(os.path.realpath(folder))
        files = _files_of(home, f"{name}.__main__")
        return cls(home, tuple(files)) if files else cls(home, text=f"import {name}")

    @classmethod
    def of_script(cls, script: str | os.PathLike[str]) -> Start:
        path = Path(os.path.realpath(script))
        if path.is_dir():
            return cls.of_files(path / "__main__.py")
        is_tool = not _INSTALLED.isdisjoint(path.parts) or path.parent == Path(sys.executable).parent.resolve()
        return cls(Path.cwd()) if is_tool or not path.is_file() else cls.of_files(path)

    def lies_in(self, project: Path) -> bool:
        """Whether it is part of the project in that folder, and no project of its own."""
        if self.folder == project:
            return True
        below = itertools.takewhile(lambda folder: folder != project, (self.folder, *self.folder.parents))
        return self.folder.is_relative_to(project) and not is_shared(project) and not any(map(_is_marked, below))


class Project:
    def __init__(self, start: Start) -> None:
        self.folder = start.folder
        self.homes = list(_homes(start.folder))
        """The folders that may hold its requirements, nearest first."""
        self.program: dict[Path, Code] = {}
        """The start, and all that it imports without a guard."""
        self.rest: dict[Path, Code] = {}
        self._seen: dict[Path, Code | None] = {}
        self._files_of = functools.cache(_files_of)
        self._has = functools.cache(_has)
        above = [] if is_shared(self.folder.parent) else [self.folder.parent]  # scripts put it on `sys.path`
        self._roots = [self.folder, *self.homes, *(home / "src" for home in self.homes), *above]

        files = list(start.files)
        if start.text is not None:
            files.append(self.folder / "<string>")
            self._seen[files[-1]] = Code(files[-1], start.text)
        self._follow(files, self.program)
        stands_alone = len(self.program) == len(start.files) > 0 and not (start.is_whole or _is_marked(self.folder))
        if start.is_whole:
            self._follow(self._scripts(), self.program)
        if start.is_whole or not (stands_alone or is_shared(self.folder)):
            self._follow(_code_in(self.folder), self.rest)
        self._follow([file for code in self.program.values() for file in self._imported(code, True)], self.rest)
        if not stands_alone and not is_shared(self.folder):
            while beside := [file for file in self._beside_what_was_read() if file not in self._seen]:
                self._follow(beside, self.rest)

    def __iter__(self) -> Iterator[Code]:
        return itertools.chain(self.program.values(), self.rest.values())

    def shown(self, path: Path) -> str:
        return os.path.relpath(path, self.folder)

    def files_of(self, item: Import, code: Code) -> list[Path]:
        """The files of the project that an import runs."""
        top = item.name.partition(".")[0]
        if item.level:
            base = code.path.parents[min(item.level, len(code.path.parents)) - 1]
            return [*self._files_of(base, "__init__"), *self._files_of(base, item.name)]
        if top not in sys.stdlib_module_names and top not in ("mindspore", "ms_compat"):
            for root in (*self._roots, code.path.parent):
                if self._has(root, top) and (files := self._files_of(root, item.name)):
                    return files
        return []

    def _imported(self, code: Code, guarded_too: bool) -> Iterator[Path]:
        for item in code.imports:
            if (files := self.files_of(item, code)) and (guarded_too or not code.is_guarded(item.position)):
                yield from files

    def _follow(self, files: Iterable[Path], into: dict[Path, Code]) -> None:
        pending = list(files)
        while pending:
            file = pending.pop()
            if file in self.program or file in self.rest:
                continue
            if file not in self._seen:
                self._seen[file] = None
                with contextlib.suppress(OSError, ValueError):  # Python says so, if the program needs the file
                    self._seen[file] = Code(file) if file.is_file() else None
            if (code := self._seen[file]) is not None:
                into[file] = code
                pending += self._imported(code, into is self.rest)

    def _scripts(self) -> list[Path]:
        """The files that no other imports: those in the folder itself, if there are any."""
        self._follow(_code_in(self.folder), self.rest)
        unused = self.rest.keys() - {file for code in self for file in self._imported(code, True) if file != code.path}
        self.rest.clear()
        return [file for file in unused if file.parent == self.folder and file.name != "setup.py"] or list(unused)

    def _beside_what_was_read(self) -> Iterator[Path]:
        for folder in {code.path.parent for code in self}:
            if self.folder in folder.parents and not (folder / "__init__.py").exists():
                yield from _code_in(folder)


def is_shared(folder: Path) -> bool:
    """Whether unrelated things gather in it, as in a home folder."""
    around = (Path(os.path.realpath(path)) for path in (os.path.expanduser("~"), tempfile.gettempdir(), "/tmp"))
    if folder.name.lower() in _SHARED_NAMES or not _INSTALLED.isdisjoint(folder.parts):
        return True
    return any(path.is_relative_to(folder) for path in around)


def listed(folder: Path) -> list[os.DirEntry[str]]:
    """Nothing, if it cannot be read or holds data."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        found = list(itertools.islice(entries, MAX_ENTRIES + 1))
        return found if len(found) <= MAX_ENTRIES else []
    return []


def _homes(folder: Path) -> Iterator[Path]:
    for home in itertools.takewhile(lambda path: not is_shared(path), (folder, *folder.parents)):
        if home == folder or _is_marked(home):
            yield home
        if _is_marked(home, _TOPS):
            return


def _is_marked(folder: Path, marks: Iterable[str] = _MARKS) -> bool:
    return any(os.path.exists(folder / mark) for mark in marks)


def _outside_packages(folder: Path) -> Path:
    """People also put an `__init__.py` beside their scripts, so the folder above must look like a project's."""
    for above in folder.parents if not _is_marked(folder) else ():
        if not (above / folder.relative_to(above).parts[0] / "__init__.py").exists() or is_shared(above):
            break
        if _is_marked(above):
            return above
    return folder


def _code_in(folder: Path) -> Iterator[Path]:
    for entry in listed(folder):
        if entry.name.endswith(".py") and not entry.name.startswith("."):
            yield Path(entry.path)
        elif entry.name.isidentifier() and entry.is_dir(follow_symlinks=False):
            inner = Path(entry.path)
            if (entry.name == "src" or os.path.exists(inner / "__init__.py")) and not _is_marked(inner):
                yield from _code_in(inner)


def _has(root: Path, top: str) -> bool:
    return os.path.isdir(root / top) or os.path.isfile(root / f"{top}.py")


def _files_of(root: Path, name: str) -> list[Path]:
    """Those that importing `name` from `root` runs. Its last parts may be no modules."""
    files, stem = [], str(root)
    for part in name.split("."):
        stem = os.path.join(stem, part)
        if os.path.isfile(package := os.path.join(stem, "__init__.py")):
            files.append(Path(package))
        elif os.path.isfile(f"{stem}.py"):
            return [*files, Path(f"{stem}.py")]
    return files
