"""Writing a file without putting the old one at risk.

Each write has a workspace, and locks a file beside it for as long as it lives. A process that is killed loses its
locks, so the next write can tell what to clear. The workspaces are in a hidden folder of their own, which is quick to
search however many files lie around it.
"""

import contextlib
import os
import platform
import shutil
import stat
import sys
import time
import uuid
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_HOLDER = ".partial" if sys.platform == "win32" else f".{os.getuid()}.partial"
_SCRATCH = "new.partial"
_THIS_HOST = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_OTHER_HOSTS_SECONDS = 24 * 3600
"""Some shared file systems show a host only its own locks. So another host's workspace must be this old too."""


@contextlib.contextmanager
def replacing(path: Path, mode: int) -> Iterator[Path]:
    """Yield a scratch file to write. Once that is whole and on the disk, it becomes `path`, with permissions `mode`."""
    target = path.resolve()
    try:
        with workspace(target.parent) as folder:
            scratch = folder / _SCRATCH
            scratch.touch(mode=0o600)
            yield scratch
            with scratch.open("r+b") as file:
                os.fsync(file.fileno())
            scratch.chmod(mode)
            replace(scratch, target)
    except OSError as error:
        raise _about(path, error) from error


@contextlib.contextmanager
def filling(path: Path) -> Iterator[Path]:
    """Yield a scratch folder to fill. Once that is whole, it becomes `path`, or its files move into `path`."""
    target = path.resolve()
    try:
        with workspace(target if target.is_dir() else target.parent) as folder:
            scratch = folder / "new"
            scratch.mkdir()
            yield scratch
            for source, destination in list(_moves(scratch, target)):
                replace(source, destination)
    except OSError as error:
        raise _about(path, error) from error


def replace(source: Path, target: Path) -> None:
    """`os.replace`, also of a read-only file, as every checkpoint is."""
    _despite_read_only(target, lambda: source.replace(target))


def remove(path: Path) -> None:
    """Remove a file if there is one, read-only or not."""
    _despite_read_only(path, lambda: path.unlink(missing_ok=True))


def _despite_read_only(path: Path, displace: Callable[[], object]) -> None:
    """Windows lets nothing displace a read-only file."""
    try:
        displace()
    except PermissionError:
        if not path.is_file() or (mode := path.stat().st_mode) & stat.S_IWUSR:
            raise
        path.chmod(mode | stat.S_IWUSR)
        try:
            displace()
        except OSError:
            path.chmod(mode)
            raise


@contextlib.contextmanager
def workspace(parent: Path) -> Iterator[Path]:
    """Clear what killed writes left in `parent`, and yield an empty folder there, which goes when the block ends."""
    holder, owner = parent / _HOLDER, os.getpid()
    lock = _new_lock(holder)
    try:
        if holder.lstat().st_uid != os.fstat(lock.fileno()).st_uid:
            raise PermissionError(f"{holder} belongs to another user")
        for other in holder.glob("*.lock"):
            with contextlib.suppress(OSError):  # it is alive, or another process has just cleared it
                _clear_if_dead(other)
        (folder := Path(lock.name).with_suffix("")).mkdir()
        yield folder
    finally:
        if os.getpid() == owner:  # and no forked child
            _clear(lock)
            with contextlib.suppress(OSError):  # another write is under way
                holder.rmdir()
        lock.close()


def _new_lock(holder: Path) -> BinaryIO:
    """Until the lock is held, another write may remove its file, or the empty `holder`. Then this starts again."""
    while True:
        with contextlib.suppress(FileExistsError):
            holder.mkdir(0o700)
        path = holder / f"{_THIS_HOST}-{uuid.uuid4().hex}.lock"
        try:
            lock = path.open("xb")
        except FileNotFoundError:
            if holder.is_symlink():
                raise
            continue
        if sys.platform != "win32":
            with contextlib.suppress(OSError):  # where there are no locks, nothing is ever found dead
                fcntl.flock(lock, fcntl.LOCK_EX)
        if path.exists():
            return lock
        lock.close()


def _clear_if_dead(path: Path) -> None:
    if not path.name.startswith(_THIS_HOST) and time.time() - path.stat().st_mtime < _OTHER_HOSTS_SECONDS:
        return
    if sys.platform == "win32":
        path.replace(path)  # which fails while the file is open
    with path.open("r+b") as lock:
        if sys.platform != "win32":
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        _clear(lock)


def _clear(lock: BinaryIO) -> None:
    path = Path(lock.name)
    with contextlib.suppress(OSError):
        remove(path.with_suffix("") / _SCRATCH)
    shutil.rmtree(path.with_suffix(""), ignore_errors=True)
    if sys.platform == "win32":
        lock.close()
    path.unlink(missing_ok=True)
    lock.close()


def _about(path: Path, error: OSError) -> OSError:
    """The same error, which names `path` and no scratch file."""
    return OSError(error.errno, error.strerror, str(path)) if error.strerror else OSError(f"{path}: {error}")


def _moves(source: Path, target: Path) -> Iterator[tuple[Path, Path]]:
    """A link counts as a file, so nothing is ever written through one."""
    source_is_folder, target_is_folder = (path.is_dir() and not path.is_symlink() for path in (source, target))
    if source_is_folder and target_is_folder:
        for child in source.iterdir():
            yield from _moves(child, target / child.name)
    elif source_is_folder != target_is_folder and os.path.lexists(target):
        raise FileExistsError(f"{target} is in the way: a file and a folder cannot replace each other")
    else:
        yield source, target
