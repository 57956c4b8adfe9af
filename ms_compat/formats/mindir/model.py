"""What a MindIR file holds. Every name in it is plain text from the file."""

from __future__ import annotations

import dataclasses
import enum
from typing import Any

import numpy as np

from ms_compat.formats.stored import Stored


class Special(enum.Enum):
    TOKEN = enum.auto()
    """It orders reads and writes, and holds nothing."""
    OPAQUE = enum.auto()
    """An object of MindSpore's compiler, such as a name space or a shape function."""


Value = Any
"""A number, text, None, a `Stored` array, a NumPy type, a `Special`, or a tuple or list of these."""


@dataclasses.dataclass(frozen=True)
class TensorType:
    dtype: np.dtype
    shape: tuple[int, ...]
    """-1 stands for any length, and `(-2,)` for any shape."""

    def admits(self, shape: tuple[int, ...]) -> bool:
        if self.shape == (-2,):
            return True
        return len(shape) == len(self.shape) and all(n < 0 or n == m for n, m in zip(self.shape, shape, strict=True))


Type = TensorType | Special | type | tuple[Any, ...] | None
"""A Python type stands for a number. It is None for anything else, or if the file does not say."""


@dataclasses.dataclass
class Node:
    output: str
    operator: str
    inputs: list[str]
    settings: dict[str, Value] = dataclasses.field(default_factory=dict)
    type: Type = None
    scope: str = ""
    """The Cells around it, such as "Default/layer1-SequentialCell/Conv2D-op3"."""
    settings_are_inputs: bool = False
    is_call: bool = False
    """`operator` names a graph, or a value that is a function."""


@dataclasses.dataclass
class Graph:
    name: str
    inputs: dict[str, Type]
    nodes: list[Node]
    output: str
    output_type: Type = None


@dataclasses.dataclass
class Weight:
    name: str
    value: Stored


@dataclasses.dataclass
class Model:
    main: Graph
    functions: list[Graph]
    constants: dict[str, Value]
    weights: dict[str, Weight]
    """By the names that nodes know them by."""
    release: str = "2.0.0"
    """The MindSpore that wrote it."""
