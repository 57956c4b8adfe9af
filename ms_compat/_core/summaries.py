"""The values of summary operators, from when they are captured until a record writes them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ms_compat._core import torch_internals
from ms_compat._core.base import TensorBase, wrap
from ms_compat._core.errors import summarize
from ms_compat._core.state import after_graph, state

SUMMARY_TENSOR_CACHE: list[list[Any]] = []
"""`[operator name, tag, value]` for each call. Of those with one name and tag, only the last will be written."""

after_update: list[Callable[[], None]] = []
"""Called after each step of an optimizer."""

open_record: Any = None

_MAX_ENTRIES, _MAX_BYTES = 10_000, 256 << 20
_COMPACT_AFTER_BYTES, _BYTES_PER_ENTRY = 32 << 20, 64 << 10
_bytes_since_compacting = 0


def capture(operator: str, tag: Any, value: Any) -> None:
    if state.rehearsal:
        return
    if isinstance(value, TensorBase):
        after_graph(lambda t: _keep(operator, tag, wrap(t)), torch_internals.copy_off_all_tapes(value._t))
    else:
        after_graph(lambda: _keep(operator, tag, value))


def announce_update() -> None:
    for hook in after_update:
        hook()


def _keep(operator: str, tag: Any, value: Any) -> None:
    global _bytes_since_compacting
    SUMMARY_TENSOR_CACHE.append([operator, tag, value])
    _bytes_since_compacting += _BYTES_PER_ENTRY + _size(value)
    if _bytes_since_compacting > _COMPACT_AFTER_BYTES:
        _bytes_since_compacting = 0
        SUMMARY_TENSOR_CACHE[:0] = _newest(take())


def take() -> list[list[Any]]:
    """Empty the cache, and return the entries that count."""
    entries = SUMMARY_TENSOR_CACHE[:]
    del SUMMARY_TENSOR_CACHE[: len(entries)]
    latest: dict[tuple[str, str], list[Any]] = {}
    for entry in entries:
        latest.pop(key := (entry[0], repr(entry[1])), None)
        latest[key] = entry
    return list(latest.values())


def _newest(entries: list[list[Any]]) -> list[list[Any]]:
    """With no record open, nobody may ever ask, so the oldest entries go."""
    if open_record is not None:
        return entries
    kept, total = 0, 0
    for entry in reversed(entries[-_MAX_ENTRIES:]):
        if kept and (total := total + _size(entry[2])) > _MAX_BYTES:
            break
        kept += 1
    return entries[len(entries) - kept :]


def _size(value: Any) -> int:
    return value._t.nbytes if isinstance(value, TensorBase) else 0


def check(kind: str, tag: Any, value: Any) -> None:
    """Refuse what cannot be shown as a "scalar", an "image", a "histogram" or a "tensor"."""
    if not isinstance(tag, str):
        raise TypeError(f"the name of a {kind} summary must be a str, but got {summarize(tag)}.")
    if not tag:
        raise ValueError(f"the name of a {kind} summary must not be empty.")
    if not isinstance(value, TensorBase) or (value._t.is_complex() and kind != "tensor"):
        raise TypeError(f"the value of the {kind} summary {tag!r} must be a real Tensor, but got {summarize(value)}.")
    t = value._t
    fits, needed = {
        "scalar": (t.numel() == 1, "one element"),
        "image": (t.ndim == 4, "the 4 axes NCHW"),
    }.get(kind, (t.ndim > 0, "at least one axis"))
    if not fits:
        raise ValueError(f"the value of the {kind} summary {tag!r} must have {needed}, but got {summarize(value)}.")
