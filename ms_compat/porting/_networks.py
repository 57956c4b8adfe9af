"""A user's network and its inputs, from the way they are named on a command line."""

from __future__ import annotations

import contextlib
import math
import os
import re
import sys
import sysconfig
import traceback
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

import ms_compat
from ms_compat import _imports, _project
from ms_compat._core import checks, release
from ms_compat.formats import mindir
from ms_compat.formats.mindir.model import TensorType
from ms_compat.nn import GraphCell
from ms_compat.porting import _probe
from ms_compat.porting._jobs import existing
from ms_compat.porting._sources import reading

T = TypeVar("T")

Input = str | Sequence[int] | np.ndarray
"""A shape, as "1,3,224,224", "2,16:int32" or a tuple; the name of a `.npy` file; or an array."""

_MAX_INPUT_ELEMENTS = 1 << 30
_DTYPES = "float32 float16 float64 int8 int16 int32 int64 uint8 bool"


def build(network: Any, kind: type[T]) -> T:
    """`network`, or what it names. From then on, `import mindspore` gives ms_compat in this process.

    Call it within `following`: if no release has been chosen, it follows that of the network's project.
    """
    if not isinstance(network, str):
        return checks.instance("network", network, kind)
    if _probe.is_mindir(network):
        _imports.alias()
        return build(_loaded(network), kind)
    folder, module, *_ = _probe.parse(network)
    if not _project.is_settled():
        choice = _project.choose(_project.Start.of_module(module, folder))
        if choice.names_mindspore and not choice.is_left_to_the_code:
            _project.announce(choice)
            release.follow(choice.release, choice.rivals, is_chosen=False)
    _imports.alias()
    with users_code(f"cannot build {network}"):
        built = _probe.build(network)
    if not isinstance(built, kind):
        raise ValueError(f"{network} must give a {kind.__name__}, but gives a {type(built).__name__}")
    return built


def _loaded(path: str) -> GraphCell:
    try:
        return GraphCell(ms_compat.load(existing(path)))
    except RuntimeError as error:
        raise ValueError(str(error).removeprefix("For 'load', ")) from error


def declared_inputs(network: object) -> list[TensorType]:
    """Those that a MindIR file declares, if `network` names one and they are all tensors."""
    if not isinstance(network, str) or not _probe.is_mindir(network):
        return []
    with existing(network).open("rb") as file, reading(network):
        declared = list(mindir.read(file).main.inputs.values())
    return [x for x in declared if isinstance(x, TensorType)] * all(isinstance(x, TensorType) for x in declared)


@contextlib.contextmanager
def users_code(problem: str) -> Iterator[None]:
    """What it prints goes to stderr, and what it raises becomes a ValueError of one line."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        libraries = ("<", os.path.dirname(ms_compat.__file__), *map(sysconfig.get_path, ("stdlib", "purelib")))
        theirs = [frame for frame in frames if not frame.filename.startswith(libraries)]
        place = f" ({theirs[-1].filename}:{theirs[-1].lineno})" if theirs else ""
        raise ValueError(f"{problem}: {_probe.in_one_line(error)}{place}") from error


@contextlib.contextmanager
def following(api: str | None) -> Iterator[None]:
    """Follow that release for a while. What the user's code chooses meanwhile is undone too."""
    _imports.settle()
    with release.restored():
        if api is not None:
            release.follow(release.parse(api, "'api'"))
        yield


def make_inputs(inputs: Sequence[Input], declared: Sequence[TensorType] = ()) -> list[np.ndarray]:
    """The same on every run: normal values for a floating type, and 0 or 1 for any other.

    With no `inputs`, those that are `declared` will do, if at most their first axes are dynamic.
    """
    if not len(inputs) and declared:
        if any(min(x.shape[1:], default=0) < 0 or x.shape == (-2,) for x in declared):
            raise ValueError("the file does not fix the shapes of its inputs. Give them with --input")
        random, shapes = np.random.default_rng(0), [[2 if n < 0 else n for n in x.shape] for x in declared]
        return [_drawn(shape, x.dtype.name, random) for shape, x in zip(shapes, declared, strict=True)]
    if isinstance(inputs, str) or not len(inputs):
        raise ValueError(f"'inputs' (--input) must list at least one input, but got {inputs!r}")
    random = np.random.default_rng(0)
    return [given if isinstance(given, np.ndarray) else _make_input(given, random) for given in inputs]


def _make_input(given: str | Sequence[int], random: np.random.Generator) -> np.ndarray:
    text = given if isinstance(given, str) else ",".join(map(str, given))
    if text.lower().endswith(".npy"):
        with existing(text).open("rb") as file, users_code(f"cannot read {text}"):
            return np.lib.format.read_array(file, allow_pickle=False)
    lengths, _, dtype = text.lower().replace(" ", "").partition(":")
    parts = re.split("[,x\N{FULLWIDTH COMMA}]", lengths.strip("()[],"))
    if not all(part.isdecimal() and int(part) for part in parts) or (dtype or "float32") not in _DTYPES.split():
        raise ValueError(
            f"an input is positive lengths, as 1,3,224,224 or 2,16:int32, or a .npy file, but got {text!r}"
        )
    return _drawn(list(map(int, parts)), dtype or "float32", random)


def _drawn(shape: list[int], dtype: str, random: np.random.Generator) -> np.ndarray:
    if math.prod(shape) > _MAX_INPUT_ELEMENTS:
        raise ValueError(f"the input {','.join(map(str, shape))} is past the limit of {_MAX_INPUT_ELEMENTS:,} elements")
    values = random.standard_normal(shape, np.float32) if "float" in dtype else random.integers(0, 2, shape)
    return np.asarray(values).astype(dtype)
