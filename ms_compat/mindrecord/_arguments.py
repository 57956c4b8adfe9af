"""Argument checks, with the exception types of `mindrecord`."""

import os
import re
from pathlib import Path
from typing import Any

from ms_compat._core.errors import summarize
from ms_compat.formats.mindrecord import Field, Reader
from ms_compat.formats.mindrecord.header import NUMBER_TYPES, TYPES
from ms_compat.mindrecord.exceptions import MRMBuildSchemaError, MRMInvalidSchemaError, ParamValueError, file_errors

_FORBIDDEN = "\\:*?\"<>|`&';"
_MAX_CONSUMERS = 128


def path(api: str, name: str, value: Any) -> Path:
    """A path whose last part MindSpore would accept too."""
    text = os.fspath(value) if isinstance(value, os.PathLike) else value
    last = os.path.basename(text) if isinstance(text, str) else ""
    if not last or last != last.strip(" ") or set(last) & set(_FORBIDDEN):
        rule = f"a path that ends in a name with no space around it and none of {_FORBIDDEN}"
        raise ParamValueError(f"For '{api}', '{name}' must be {rule}, but got {value!r}.")
    return Path(text).absolute()


def count(api: str, name: str, value: Any, low: int, high: float = float("inf")) -> int:
    if not isinstance(value, int) or not low <= value <= high:
        raise ParamValueError(f"For '{api}', '{name}' must be an int in [{low}, {high}], but got {summarize(value)}.")
    return value


def reader(api: str, file_name: Any, num_consumer: Any) -> Reader:
    count(api, "num_consumer", num_consumer, 1, _MAX_CONSUMERS)
    with file_errors(api):
        if isinstance(file_name, list):
            return Reader([path(api, "file_name", item) for item in file_name])
        return Reader(path(api, "file_name", file_name))


def schema(content: Any) -> dict[str, Field]:
    if not content or not isinstance(content, dict):
        raise MRMInvalidSchemaError(
            f"For 'add_schema', 'content' must be a dict of fields, but got {summarize(content)}."
        )
    return dict(sorted((name, _field(name, entry)) for name, entry in content.items()))


def _field(name: Any, entry: Any) -> Field:
    prefix = f"For 'add_schema', the field {name!r}"
    if not isinstance(name, str) or not re.fullmatch(r"\w+", name, re.ASCII):
        raise MRMInvalidSchemaError(f"{prefix} must have a name of ASCII letters, digits and '_'.")
    if not isinstance(entry, dict) or set(entry) - {"shape"} != {"type"}:
        raise MRMInvalidSchemaError(f"{prefix} must be a dict of a 'type' and perhaps a 'shape', but got {entry!r}.")
    types, shape = NUMBER_TYPES if "shape" in entry else TYPES, entry.get("shape", [])
    if not isinstance(entry["type"], str) or entry["type"] not in types:
        raise MRMInvalidSchemaError(f"{prefix} must have a type in {list(types)}, but got {entry!r}.")
    if not isinstance(shape, list):
        raise MRMInvalidSchemaError(f"{prefix} must have a list as its shape, but got {shape!r}.")
    if shape.count(-1) > 1 or not all(isinstance(length, int) and (length > 0 or length == -1) for length in shape):
        raise MRMBuildSchemaError(f"{prefix} must have a shape of positive ints and at most one -1, but got {shape}.")
    return Field.from_json(entry)
