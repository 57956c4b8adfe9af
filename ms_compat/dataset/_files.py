"""Reading the files of a source, with errors that name them."""

from __future__ import annotations

import contextlib
import csv
import os
import struct
from collections.abc import Callable, Iterator
from xml.etree import ElementTree

from PIL import Image, UnidentifiedImageError

from ms_compat import log

_FAULTS = (OSError, ValueError, LookupError, TypeError, OverflowError, csv.Error, struct.error, ElementTree.ParseError)
_IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ppm", ".pgm")
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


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


def lines(path: str) -> Iterator[str]:
    """The lines that are not empty, without their ends."""
    with reading(path), open(path, encoding="utf-8-sig", newline="\n") as file:
        yield from filter(None, (line.removesuffix("\n").removesuffix("\r") for line in file))


def entries(folder: str) -> list[os.DirEntry[str]]:
    """What `folder` holds, in the order of the names' bytes."""
    with os.scandir(folder) as found:
        return sorted(found, key=lambda entry: os.fsencode(entry.name))


def is_clutter(name: str) -> bool:
    """Whether a desktop or a tool, rather than the user, put this in a folder."""
    return name.startswith(".") or name in _CLUTTER


def is_image(path: str) -> bool:
    """A file with the name of an image is one, so that a corrupt one is reported rather than left out."""
    if path.lower().endswith(_IMAGE_SUFFIXES):
        return True
    try:
        Image.open(path).close()
    except UnidentifiedImageError:
        return False
    return True


def warn_of(what: str, paths: list[str]) -> None:
    if paths:
        log.warning("%s: %s%s.", what, paths[0], f" and {len(paths) - 1} more" if paths[1:] else "")
