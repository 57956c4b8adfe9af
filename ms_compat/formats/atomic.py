"""Writing a file without putting the old one at risk."""

import contextlib
import os
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(path: Path, mode: int) -> Iterator[Path]:
    """Yield a scratch file to write. Once that is whole and on the disk, it becomes `path`, with permissions `mode`."""
    target = path.resolve()
    scratch = target.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        scratch.touch(mode=0o600, exist_ok=False)
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.chmod(mode)
        scratch.replace(target)
    except OSError as error:
        raise _about(path, error) from error
    finally:
        scratch.unlink(missing_ok=True)


@contextlib.contextmanager
def filling(path: Path) -> Iterator[Path]:
    """Yield a scratch folder to fill. Once that is whole, it becomes `path`, or its files move into `path`."""
    target = path.resolve()
    try:
        with tempfile.TemporaryDirectory(".partial", ".", target if target.is_dir() else target.parent) as holder:
            scratch = Path(holder, "new")
            scratch.mkdir()
            yield scratch
            for source, destination in list(_moves(scratch, target)):
                source.replace(destination)
    except OSError as error:
        raise _about(path, error) from error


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
