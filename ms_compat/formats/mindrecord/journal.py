"""Putting the files of several shards in place as one, though the process may be killed at any step.

The new files first appear together, by one rename, in a hidden folder beside the shards: the journal. From then on,
whoever opens the shards finishes the job. Every old index goes before any data changes, and no new one comes before all
the data has. So even MindSpore, which knows no journal, finds old rows or new ones, or misses an index.
"""

import contextlib
import json
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ms_compat.formats import atomic
from ms_compat.formats.mindrecord import index

if sys.platform != "win32":
    import fcntl

_PLAN, _NEW = "plan.json", "new"
_MAX_SHARD_DIGITS = 4

Stamp = list[int] | None


class _Plan(NamedTuple):
    shards: list[str]
    stale: list[str]
    """Old shards that no new one replaces."""
    extends: bool
    """Whether the shards hold their new rows already. Then a new data file is only a header, to go over the old."""
    stamps: dict[str, tuple[Stamp, Stamp]]
    """Those of each file, before and after."""


def new_files(workspace: Path) -> Path:
    """Make the folder for `commit` to take the data files and their indexes from."""
    (folder := workspace / "journal" / _NEW).mkdir(parents=True)
    return folder


def commit(new: Path, path: Path, shards: Sequence[str], stale: Sequence[str], extends: bool) -> None:
    """Put the `shards` of the data set `path` in place."""
    journal, stamps = _journal_of(path), {}
    _finish(journal, drop_if_overtaken=True)
    for name in [*shards, *stale]:
        for file in map(path.with_name, (name, _index_of(name))):
            stamps[file.name] = _stamp(file), _stamp(new / file.name)
    with durably(new.with_name(_PLAN)) as plan:
        plan.write(json.dumps(_Plan(list(shards), list(stale), extends, stamps)).encode())
    new.parent.rename(journal)
    if not _finish(journal, drop_if_overtaken=True):
        raise ValueError(f"'{path}' was changed by another writer")


def recover(shard: Path) -> None:
    """Finish a commit that includes `shard`, if there is one and this user may. Or wait for it, if it is alive."""
    name = shard.name
    digits = min(len(name) - len(name.rstrip("0123456789")), _MAX_SHARD_DIGITS, len(name) - 1)
    for length in range(len(name) - digits, len(name) + 1):
        with contextlib.suppress(OSError):
            _finish(_journal_of(shard.with_name(name[:length])), drop_if_overtaken=False)


@contextlib.contextmanager
def durably(path: Path) -> Iterator[BinaryIO]:
    """Open a file to write without emptying it, and see it onto the disk."""
    with open(os.open(path, os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600), "r+b") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _journal_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.commit")


def _index_of(name: str) -> str:
    return index.path_of(Path(name)).name


def _finish(journal: Path, drop_if_overtaken: bool) -> bool:
    """Returns False if the files are no longer as the plan left them: someone has written or removed them since."""
    is_current = True
    with _locked_plan(journal) as plan:
        if plan is not None:
            if is_current := all(_is_as_planned(journal, plan, name) for name in plan.stamps):
                _carry_out(journal, plan)
            elif not drop_if_overtaken:
                return False
            shutil.rmtree(journal / _NEW, ignore_errors=True)
            (journal / _PLAN).unlink()
    with contextlib.suppress(OSError):  # there is none, or the next has come
        journal.rmdir()
    return is_current


@contextlib.contextmanager
def _locked_plan(journal: Path) -> Iterator[_Plan | None]:
    try:
        file = (journal / _PLAN).open("r+b")
    except FileNotFoundError:
        yield None
        return
    with file:
        if sys.platform != "win32":
            with contextlib.suppress(OSError):  # the file system has no locks
                fcntl.flock(file, fcntl.LOCK_EX)
        path = Path(file.name)  # whoever held the lock may have finished, and a later commit may have begun
        is_pending = path.exists() and os.path.samestat(os.fstat(file.fileno()), path.stat())
        plan = _read_plan(journal, file) if is_pending else None
        if sys.platform == "win32":  # which cannot remove an open file
            file.close()
        yield plan


def _read_plan(journal: Path, file: BinaryIO) -> _Plan:
    """A journal may come with a download, so it can touch only the shards of the data set that it is named after."""
    shard = re.compile(re.escape(journal.stem.removeprefix(".")) + r"\d*")
    with contextlib.suppress(ValueError, TypeError):
        plan = _Plan(*json.load(file))
        if all(shard.fullmatch(name) and name in plan.stamps for name in plan.shards + plan.stale):
            return plan
    raise OSError(f"'{file.name}' is damaged")


def _is_as_planned(journal: Path, plan: _Plan, name: str) -> bool:
    (before, after), now = plan.stamps[name], _stamp(journal.with_name(name))
    if plan.extends and name in plan.shards:
        return now is not None and before is not None and now[0] == before[0] >= 0
    if after is not None and not (journal / _NEW / name).exists():
        return now == after
    return now == before or (now is None and name not in plan.shards)


def _carry_out(journal: Path, plan: _Plan) -> None:
    """A file leaves the journal when it is in place, so this can start again from any step."""
    new, indexes = journal / _NEW, list(map(_index_of, plan.shards))
    waiting = set(os.listdir(new)) if new.exists() else set()
    for name in [*filter(waiting.__contains__, indexes), *map(_index_of, plan.stale), *plan.stale]:
        atomic.remove(journal.with_name(name))
    for name in filter(waiting.__contains__, [*plan.shards, *indexes]):
        if plan.extends and name in plan.shards:
            with durably(journal.with_name(name)) as file:
                file.write((new / name).read_bytes())
            (new / name).unlink()
        else:
            atomic.replace(new / name, journal.with_name(name))


def _stamp(path: Path) -> Stamp:
    """The size and the time of a file. A link has no size, so that no header is ever written through one."""
    try:
        status = path.lstat()
    except FileNotFoundError:
        return None
    return [status.st_size if stat.S_ISREG(status.st_mode) else -1, status.st_mtime_ns]
