"""Telling an ordinary JPEG from one that lacks only its end mark, as some cameras leave it, or that lacks pixels."""

from __future__ import annotations

import io
import re
import struct

import numpy as np
from PIL import Image

START, END = b"\xff\xd8\xff", b"\xff\xd9"
PILLOW_FAULTS = (OSError, SyntaxError, ValueError, Image.DecompressionBombError)

_MARK = re.compile(rb"\xff[\xc0-\xcf\xd9-\xfe]")
_SCAN = b"\xff\xda"
_COEFFICIENTS = 64
_FRAMES = 0xFFC0, 0xFFC1, 0xFFC2
_BEFORE_FRAME = {0xFFC4, 0xFFDB, 0xFFDD, 0xFFFE, *range(0xFFE0, 0xFFF0)}


def is_ordinary(data: np.ndarray) -> bool:
    """Whether a JPEG ends with its mark, and has 8 bits of grey or three colours, and no suspicious size."""
    position = 2
    while position + 10 <= len(data):
        mark, length, bits, height, width, channels = struct.unpack_from(">HHBHHB", data.data, position)
        if mark not in _BEFORE_FRAME:
            fits = 0 < height * width <= (Image.MAX_IMAGE_PIXELS or 0)
            return mark in _FRAMES and bits == 8 and channels in (1, 3) and fits and data[-2:].tobytes() == END
        position += 2 + length
    return False


def with_end_mark(data: np.ndarray) -> np.ndarray:
    """`data`, with the end mark added if it is a JPEG that lacks nothing else."""
    if data[-2:].tobytes() == END or data[:3].tobytes() != START:
        return data
    body = data.tobytes().removesuffix(END[:1])
    try:
        is_whole = _stops_in_last_scan(body) and _pixels(body + _ending(0)) == _pixels(body + _ending(4))
    except PILLOW_FAULTS:
        is_whole = False
    return np.frombuffer(body + END, np.uint8) if is_whole else data


def _stops_in_last_scan(body: bytes) -> bool:
    """Whether there is no end mark, and a scan has begun for the last bit of each coefficient of each channel."""
    image = Image.open(io.BytesIO(body))
    missing, position = _COEFFICIENTS * len(image.getbands()), 0
    while mark := _MARK.search(body, position):
        if mark[0] == END:
            return False
        position = mark.end() + int.from_bytes(body[mark.end() : mark.end() + 2], "big")
        if mark[0] == _SCAN:
            channels, *_, first, last, bits = body[mark.end() + 2 : position]
            if "progressive" not in image.info:
                missing -= channels * _COEFFICIENTS
            elif bits % 16 == 0:
                missing -= channels * (last - first + 1)
    return missing == 0 and position < len(body)


def _ending(first: int) -> bytes:
    """Noise, which reaches the pixels only if the scan is unfinished. So two endings agree only on a whole one.

    A decoder may be waiting for any of the eight restart marks, and is offered each, from number `first` on.
    """
    noise = np.random.default_rng(first).integers(0xFF, size=(8, 64), dtype=np.uint8)
    return b"".join(run.tobytes() + bytes([0xFF, 0xD0 + (first + i) % 8]) for i, run in enumerate(noise)) + END


def _pixels(file: bytes) -> bytes:
    return Image.open(io.BytesIO(file)).tobytes()
