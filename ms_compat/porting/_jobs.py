"""What the jobs share: progress, the rules for outputs, and what they say about one file among many."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
StrPath = str | os.PathLike[str]

Progress = Callable[[str, int, int | None], None]
"""It is told what is being done, how much is done, and of how much, if that is known."""


def silent(step: str, done: int, total: int | None) -> None:
    """The `Progress` that shows nothing."""


def tracked(items: Sequence[T], step: str, progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items):
        progress(step, done, len(items))
        yield item


@dataclasses.dataclass(frozen=True)
class Note:
    """Something about a file, or about one line of it."""

    file: str
    line: int | None
    message: str
    cell: int | None = None
    """In a notebook, the cell that `line` counts in."""

    @classmethod
    def of(cls, path: StrPath, error: Exception, cell: int | None = None) -> Note:
        if isinstance(error, SyntaxError):
            return cls(str(path), error.lineno, f"Python cannot read it: {error.msg}", cell)
        return cls(str(path), None, getattr(error, "strerror", None) or str(error))

    def __str__(self) -> str:
        return f"{place(self.file, self.cell, self.line)}: {self.message}"


def place(file: str, cell: int | None, line: int | None) -> str:
    return file + ("" if cell is None else f":cell {cell}") + ("" if line is None else f":{line}")


def existing(path: StrPath) -> Path:
    if not os.path.exists(path):
        raise FileNotFoundError(f"{path} does not exist")
    return Path(path)


def checked_checkpoint(checkpoint: StrPath | None, key: str | None) -> list[Path]:
    """The weights of a job, if it has any, as its inputs."""
    if checkpoint is None and key is not None:
        raise ValueError(f"the key {key!r} picks weights in a checkpoint, but none is given")
    return [] if checkpoint is None else [existing(checkpoint)]


def output_path(path: StrPath, inputs: Iterable[StrPath], force: bool, folder: bool = False) -> Path:
    """`path`, if writing there harms no input, and nothing else unless `force` is set."""
    target = Path(path).resolve()
    for source in map(Path, inputs):
        if target.exists() and target.samefile(source):
            raise ValueError(f"{path} is the input, which is never overwritten")
        if folder and (target.is_relative_to(source.resolve()) or source.resolve().is_relative_to(target)):
            raise ValueError(f"{path} and the input {source} must not lie one inside the other")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"there is no folder {Path(path).parent} to write {Path(path).name} in")
    if target.exists() and not (target.is_dir() if folder else target.is_file()):
        raise FileExistsError(f"{path} exists, and is not a {'folder' if folder else 'regular file'}")
    if not force and (any(target.iterdir()) if target.is_dir() else target.exists()):
        raise FileExistsError(f"{path} exists. Pass --force to overwrite it")
    return Path(path)


def usual_mode() -> int:
    """The permissions that a new file gets."""
    umask = os.umask(0o077)
    os.umask(umask)
    return 0o666 & ~umask


def walk(root: Path, errors: list[Note], enter: Callable[[Path], bool] = lambda folder: True) -> Iterator[Path]:
    """Everything below `root`, sorted, each folder before what it holds. Links to folders are not followed."""
    try:
        children = sorted(root.iterdir())
    except OSError as error:
        errors.append(Note.of(root, error))
        return
    for child in children:
        yield child
        if not child.is_symlink() and child.is_dir() and enter(child):
            yield from walk(child, errors, enter)
