"""Checks of the arguments that many datasets share."""

from __future__ import annotations

import glob
import os
from collections.abc import Callable
from typing import Any, TypeVar

from ms_compat._core import checks
from ms_compat._core.errors import summarize

T = TypeVar("T")

INT32_MAX = 2**31 - 1
INT64_MAX = 2**63 - 1


def bounded(name: str, value: int, low: int, high: int = INT32_MAX) -> int:
    if not low <= checks.integer(name, value) <= high:
        raise ValueError(f"'{name}' must be in [{low}, {high}], but got {value}.")
    return int(value)


def count_or_all(name: str, value: int) -> int:
    if checks.integer(name, value) != -1 and not 0 < value <= INT32_MAX:
        raise ValueError(f"'{name}' must be -1 or in [1, {INT32_MAX}], but got {value}.")
    return int(value)


def optional(name: str, value: T, *types: type) -> T:
    return value if value is None else checks.instance(name, value, *types)


def listed(name: str, value: list[T] | None) -> list[T]:
    return [] if value is None else checks.instance(name, value, list)


def num_samples(value: int | None) -> int | None:
    return None if value is None else bounded("num_samples", value, 0, INT64_MAX)


def workers(value: int | None) -> int | None:
    return None if value is None else bounded("num_parallel_workers", value, 1)


def function(name: str, value: Any) -> Callable[..., Any]:
    if not callable(value):
        raise TypeError(f"'{name}' must be callable, but got {summarize(value)}.")
    return value


def choice(name: str, value: str, choices: str) -> str:
    return checks.one_of(name, checks.instance(name, value, str), choices.split())


def usage(value: str | None, *parts: str) -> str:
    return "all" if value is None else choice("usage", value, " ".join((*parts, "all")))


def columns(name: str, value: str | list[str]) -> list[str]:
    """Distinct column names, from one of them or a list."""
    names = [value] if isinstance(value, str) else checks.instance(name, value, str, list)
    if not names or not all(names) or len({checks.instance(name, item, str) for item in names}) < len(names):
        raise ValueError(f"'{name}' must be one or more distinct names, none empty, but got {value!r}.")
    return list(names)


def optional_columns(name: str, value: str | list[str] | None) -> list[str]:
    return [] if value is None else columns(name, value)


def shards(num_shards: int | None, shard_id: int | None) -> tuple[int, int]:
    if num_shards is None and shard_id is None:
        return 1, 0
    num_shards = None if num_shards is None else bounded("num_shards", num_shards, 1)
    if optional("shard_id", shard_id, int) is None or num_shards is None or shard_id is None:
        raise RuntimeError(f"'num_shards' and 'shard_id' must be given together, but got {num_shards} and {shard_id}.")
    return num_shards, bounded("shard_id", shard_id, 0, num_shards - 1)


def folder(name: str, value: Any) -> str:
    if not os.path.isdir(checks.instance(name, value, str, os.PathLike)):
        raise ValueError(f"'{name}' must be a folder, but {value} does not exist or is not a directory.")
    return os.fspath(value)


def file(name: str, value: Any) -> str:
    if not os.path.isfile(checks.instance(name, value, str, os.PathLike)):
        raise ValueError(f"'{name}' must be a file, but {value} does not exist or is not one.")
    return os.fspath(value)


def files(name: str, value: Any) -> list[str]:
    """The files that one or more paths or glob patterns name, sorted."""
    found = []
    for item in value if isinstance(value, list) else [value]:
        pattern = os.fspath(checks.instance(name, item, str, os.PathLike))
        matches = [pattern] if os.path.isfile(pattern) else glob.glob(pattern, recursive=True)
        if not (matches := list(filter(os.path.isfile, matches))):
            raise ValueError(f"the pattern {pattern!r} in '{name}' did not match any files.")
        found += matches
    if not found:
        raise ValueError(f"'{name}' must not be empty.")
    return sorted(found)
