"""`convert`: a copy of a file or a tree that imports ms_compat directly."""

import contextlib
import dataclasses
import difflib
import shutil
import stat
from pathlib import Path

from ms_compat._project._notebook import Notebook, is_notebook, lines_of
from ms_compat.formats import atomic
from ms_compat.porting import _notebooks
from ms_compat.porting._jobs import Note, Progress, StrPath, existing, output_path, silent, tracked, walk
from ms_compat.porting._release import choice_for
from ms_compat.porting._rewrite import edits, left_alone, rewrite
from ms_compat.porting._source import FAULTS, ROOTS, Source, is_project_folder, is_python, read_source


@dataclasses.dataclass
class ConvertReport:
    output: str | None
    api: str | None = None
    """The release that is pinned. None if nothing tells it, or the code calls `set_api` itself."""
    reason: str = ""
    files: int = 0
    changed: list[str] = dataclasses.field(default_factory=list)
    diff: str = ""
    """The changes as a unified diff, if nothing was written."""
    warnings: list[Note] = dataclasses.field(default_factory=list)
    errors: list[Note] = dataclasses.field(default_factory=list)
    """The files that could not be converted. Those that could be read were copied as they are."""


def convert(
    source: StrPath,
    output: StrPath | None = None,
    *,
    api: str | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> ConvertReport:
    """Write the converted `source` to `output` or, with none, only report the change.

    Each file that imports MindSpore is pinned to `api`, or else to the project's release. With `force`, files that only
    `output` has stay.
    """
    root, report = existing(source), ConvertReport(None if output is None else str(output))
    target = None if output is None else output_path(output, [root], force, folder=root.is_dir())
    files = filter(is_python, walk(root, [], is_project_folder)) if root.is_dir() else [root]
    choice = choice_for([root], files, api)
    report.api = api = str(choice.release) if choice.has_evidence else None
    report.reason = choice.reason
    if root.is_dir():
        _convert_tree(root, target, api, report, progress)
        return report
    report.files, data = 1, _converted(root, api, report)
    if report.errors:
        raise ValueError(str(report.errors[0]))
    if target is not None:
        with atomic.replacing(target, stat.S_IMODE(root.stat().st_mode)) as scratch:
            scratch.write_bytes(root.read_bytes() if data is None else data)
    return report


def _convert_tree(root: Path, target: Path | None, api: str | None, report: ConvertReport, progress: Progress) -> None:
    paths, own_folders = list(walk(root, report.errors)), {root}
    with atomic.filling(target) if target else contextlib.nullcontext() as scratch:
        folders = [root]
        for path in tracked(paths, "converting", progress):
            data = None
            if path.is_symlink():
                if (is_python(path) or path.is_dir()) and (path.readlink().is_absolute() or not _within(path, root)):
                    report.warnings.append(Note(str(path), None, "this link leads to code that was not converted"))
            elif path.is_dir():
                folders.append(path)
                own_folders.update([path] if path.parent in own_folders and is_project_folder(path) else [])
            elif not _is_readable(path, report):
                continue
            elif path.parent in own_folders and is_python(path):
                data = _converted(path, api, report)
            report.files += path != folders[-1]
            if scratch is not None:
                _copy(path, scratch / path.relative_to(root), data)
    for folder in reversed(folders) if target else ():  # last, as a folder may be read-only
        assert target is not None
        shutil.copymode(folder, target / folder.relative_to(root))


def _within(link: Path, root: Path) -> bool:
    return not link.exists() or link.resolve().is_relative_to(root.resolve())


def _is_readable(path: Path, report: ConvertReport) -> bool:
    try:
        if not path.is_file():
            raise ValueError("it is not a regular file, and was left out")
        path.open("rb").close()
    except (ValueError, OSError) as error:
        report.errors.append(Note.of(path, error))
        return False
    return True


def _copy(path: Path, copy: Path, data: bytes | None) -> None:
    if path.is_dir() and not path.is_symlink():
        copy.mkdir()
    elif data is None:
        shutil.copy2(path, copy, follow_symlinks=False)
    else:
        copy.write_bytes(data)
        shutil.copymode(path, copy)


def _converted(path: Path, api: str | None, report: ConvertReport) -> bytes | None:
    """The new contents, or None if the file stays as it is."""
    try:
        if is_notebook(path):
            return _converted_notebook(path, api, report)
        old = read_source(path)
        if b"\0" not in old and not any(root.encode() in old for root in ROOTS):
            return None
        source = Source(old)
    except FAULTS as error:
        report.errors.append(Note.of(path, error))
        return None
    report.warnings += [Note(str(path), line, message) for line, message in sorted(left_alone(source))]
    if (new := rewrite(source, None if path.suffix.lower() == ".pyi" else api)) == old:
        return None
    report.changed.append(str(path))
    if report.output is None:
        before, after = (
            [line.decode(source.encoding, "replace") for line in data.splitlines(True)] for data in (old, new)
        )
        report.diff += _diff(str(path), before, after)
    return new


def _converted_notebook(path: Path, api: str | None, report: ConvertReport) -> bytes | None:
    book = Notebook(path)
    source = Source(book.text.encode())
    notes = [(*book.place(line), message) for line, message in left_alone(source)]
    hidden = "this import is in a magic, a shell line or a cell that Python cannot read, and stays"
    notes += [(cell, line, hidden) for cell, line in _notebooks.hidden_imports(book)]
    report.warnings += [Note(str(path), line, message, cell) for cell, line, message in sorted(notes)]
    if not (sources := _notebooks.edited_sources(book, edits(source, api))):
        return None
    new = _notebooks.with_sources(path.read_bytes(), book, sources)
    report.changed.append(str(path))
    for cell in sorted(sources) if report.output is None else ():
        before, after = (lines_of(f"{text}\n") for text in (book.cells[cell - 1].source, sources[cell]))
        report.diff += _diff(f"{path}:cell {cell}", before, after)
    return new


def _diff(name: str, before: list[str], after: list[str]) -> str:
    lines = difflib.unified_diff(before, after, name, name)
    return "".join(line if line[-1] in "\r\n" else f"{line}\n\\ No newline at end of file\n" for line in lines)
