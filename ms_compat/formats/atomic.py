"""Writing a file without putting the old one at risk."""

import contextlib
import os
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
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)
