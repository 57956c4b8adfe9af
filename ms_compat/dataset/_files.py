"""Reading the files of a source, with errors that name them."""

from __future__ import annotations

import contextlib
import csv
import itertools
import struct
from collections.abc import Callable, Iterator

from PIL import Image, UnidentifiedImageError

from ms_compat import log

_FAULTS = (OSError, ValueError, LookupError, TypeError, AttributeError, OverflowError, csv.Error, struct.error)
_IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ppm", ".pgm")


@contextlib.contextmanager
def reading(path: str, place: Callable[[], str] = str) -> Iterator[None]:
    """Turn a fault in the block into MindSpore's RuntimeError. `place` tells how far into the file it is."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise RuntimeError(f"Cannot read {path}: it must be saved as UTF-8 ({error}).") from None
    except _FAULTS as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise RuntimeError(f"Cannot read {path}{place()}: {reason}") from None


def content(path: str) -> bytes:
    """Without a buffer this takes half the time of `np.fromfile`, for a photograph."""
    with open(path, "rb", buffering=0) as file:
        return file.readall()


def raw_lines(path: str) -> Iterator[str]:
    """Each line without its line feed. A carriage return ends lines only in a file that has no line feed."""
    with reading(path), open(path, encoding="utf-8-sig", newline="\n") as file:
        if (first := file.readline()).endswith("\n"):
            yield from (line.removesuffix("\n") for line in itertools.chain([first], file))
        elif first:
            yield from first.removesuffix("\r").split("\r")


def lines(path: str) -> Iterator[str]:
    """The lines that are not empty, without their ends."""
    return filter(None, (line.rstrip("\r") for line in raw_lines(path)))


def has_image_suffix(path: str) -> bool:
    return path.lower().endswith(_IMAGE_SUFFIXES)


def is_image(path: str) -> bool:
    """A file with the name of an image is one, so that a corrupt one is reported when it is decoded."""
    if has_image_suffix(path):
        return True
    try:
        Image.open(path).close()
    except UnidentifiedImageError:
        return False
    return True


def warn_of(what: str, paths: list[str]) -> None:
    if paths:
        log.warning("%s: %s%s.", what, paths[0], f" and {len(paths) - 1} more" if paths[1:] else "")
