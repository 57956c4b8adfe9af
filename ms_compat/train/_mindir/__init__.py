"""`mindspore.load`, and the functions that edit a MindIR file as a protobuf message."""

from __future__ import annotations

import contextlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.formats.atomic import replacing
from ms_compat.nn._func_graph import FuncGraph


@api
def load(file_name: str | os.PathLike[str], **kwargs: Any) -> FuncGraph:
    """The network in a MindIR file, for `nn.GraphCell`. If it has operators that we lack, the error lists them all."""
    from ms_compat.formats import mindir
    from ms_compat.train._mindir.linking import link  # which imports mint

    for name in ("dec_key", "obf_func"):
        checks.unsupported(name, kwargs.get(name))
    with _opened("load", file_name) as file:
        return link(mindir.read(file))


@api
def load_mindir(file_name: str | os.PathLike[str]) -> Any:
    """A MindIR file as a protobuf `ModelProto`."""
    from ms_compat.formats.mindir.reading import parse

    with _opened("load_mindir", file_name) as file:
        return parse(file)


@api
def save_mindir(model: Any, file_name: str | os.PathLike[str]) -> None:
    """Write a `ModelProto`. The suffix is added if it is missing."""
    from ms_compat.formats.mindir.schema import ModelProto

    checks.instance("model", model, ModelProto)
    path = Path(
        os.fspath(checks.instance("file_name", file_name, str, os.PathLike)).removesuffix(".mindir") + ".mindir"
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, stat.S_IRUSR) as scratch:
        scratch.write_bytes(model.SerializeToString())


@contextlib.contextmanager
def _opened(caller: str, file_name: object) -> Iterator[BinaryIO]:
    if not isinstance(file_name, str | os.PathLike) or Path(file_name).suffix.lower() != ".mindir":
        raise ValueError(f"'file_name' must be a path that ends with '.mindir', but got {summarize(file_name)}.")
    if not (path := Path(file_name)).is_file():
        large = path.with_stem(f"{path.stem}_graph")
        hint = f" A large network is in {str(large)!r}." if large.is_file() else ""
        raise ValueError(f"'file_name' must be a file, but {str(path)!r} does not exist.{hint}")
    with path.open("rb") as file:
        try:
            yield file
        except (ValueError, NotImplementedError) as error:
            kind = RuntimeError if isinstance(error, ValueError) else NotImplementedError
            raise kind(f"For {caller!r}, cannot read {path}: {error}.") from None
