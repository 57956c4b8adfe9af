"""What is known of functions and types that are written in C. Any other may hide state, and is refused."""

from __future__ import annotations

import array
import collections
import contextvars
import enum
import functools
import gc
import mmap
import operator
import random
import threading
import types
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

_PURE_MODULES = frozenset([
    "builtins", "math", "cmath", "itertools", "operator", "functools", "collections", "types", "array", "unicodedata",
    "abc", "bisect", "heapq", "json", "re", "regex", "sre", "statistics", "string", "struct", "typing", "weakref",
    "numpy", "torch",
])  # fmt: skip
"""Their functions compute from their arguments alone, but for those below."""

_OUTSIDE = frozenset([
    "print", "input", "open", "write", "breakpoint", "fromfile", "tofile", "from_file", "_to_dlpack",
    "_to_dlpack_versioned",
])  # fmt: skip
_IMPURE = _OUTSIDE | {
    "eval", "exec", "globals", "__import__", "__subclasses__", "cache_info", "datetime64", "data_ptr", "untyped_storage"
}  # fmt: skip
_TORCH_SETTINGS = ("get_", "set_", "_get_", "_set_", "_cuda_")

REFLECTION = frozenset([
    "getattr", "hasattr", "setattr", "delattr", "vars", "dir", "attrgetter", "methodcaller", "__getattribute__",
    "__getstate__", "__reduce__", "__reduce_ex__", "__dir__",
])  # fmt: skip
"""The functions that reach attributes whose names no code need hold."""

REFLECTIVE_ATTRIBUTES = frozenset(["__dict__", "__match_args__", "format", "format_map"]) | {
    name for name in REFLECTION if name.startswith("__")
}

_IMMUTABLE = frozenset([
    "object", "NoneType", "NotImplementedType", "ellipsis", "bool", "int", "float", "complex", "str", "bytes", "range",
    "code", "getset_descriptor", "member_descriptor", "_abc._abc_data", "_collections._tuplegetter",
    "collections._tuplegetter", "functools._lru_list_elem", "re.Pattern", "datetime.date", "datetime.datetime",
    "datetime.time", "datetime.timedelta", "types.GenericAlias", "types.UnionType", "typing.Generic", "typing.TypeVar",
    "numpy._ArrayFunctionDispatcher", "torch.dtype", "torch.device", "torch.layout",
    "torch.memory_format", "torch.finfo", "torch.iinfo",
    # Their state is elsewhere: in an instance's `__dict__`, or in a kernel that the trace refuses.
    "_thread._local", "types.SimpleNamespace", "torch._C.Generator", "torch._C._FunctionBase",
])  # fmt: skip


def _items(value: Any) -> tuple[Any, ...]:
    return *dict.keys(value), *dict.values(value)


def _ordered_items(value: Any) -> tuple[Any, ...]:
    return *collections.OrderedDict.keys(value), *dict.values(value)


def _bytes(value: Any) -> tuple[Any, ...]:
    with memoryview(value) as view:
        return view.format, view.shape, view.tobytes()


def _referents(value: Any) -> tuple[Any, ...]:
    return tuple(gc.get_referents(value))


def _iterated(kind: Any) -> Callable[[Any], tuple[Any, ...]]:
    return lambda value: tuple(kind.__iter__(value))


BUFFERS = bytearray, memoryview, array.array, mmap.mmap
CACHE = type(functools.cache(len))
_WRAPPERS: tuple[type, ...] = (
    types.MethodType, types.MethodWrapperType, types.MappingProxyType, slice, property, classmethod, staticmethod,
    operator.itemgetter, operator.attrgetter, operator.methodcaller, type({}.keys()), type({}.values()),
    type({}.items()), np.ufunc,
)  # fmt: skip
FIXED = frozenset([tuple, frozenset, *_WRAPPERS])
"""These hold the same objects for life."""

ITERATED = tuple, list, set, frozenset, collections.deque
_PLAIN_LOOKUPS = [kind.__getattribute__ for kind in (object, dict, collections.OrderedDict, threading.local)]

CONTENTS: dict[type, Callable[[Any], tuple[Any, ...]]] = {
    **{kind: _iterated(kind) for kind in ITERATED},
    **dict.fromkeys(BUFFERS, _bytes),
    **dict.fromkeys([*_WRAPPERS, types.CellType, functools.partial, CACHE], _referents),
    dict: _items,
    collections.OrderedDict: _ordered_items,
    collections.defaultdict: lambda value: (value.default_factory, *_items(value)),
    contextvars.ContextVar: lambda variable: (variable.get(Absent.ABSENT), *_referents(variable)),
}
"""How to read all that an object of each type holds, without running the methods of a subclass."""


class Absent(enum.Enum):
    ABSENT = enum.auto()


def is_native(cls: type) -> bool:
    """Whether `cls` was not made by a `class` statement."""
    is_heap_type, is_immutable = cls.__flags__ & 1 << 9, cls.__flags__ & 1 << 8
    own_new = getattr(vars(cls).get("__new__"), "__self__", None) is cls
    return bool(not is_heap_type or is_immutable or own_new)


def native_base(cls: type) -> type:
    """The type that says what an instance of `cls` holds apart from its attributes."""
    natives = [base for base in cls.__mro__ if is_native(base)]
    return next((base for base in natives if base in CONTENTS), natives[0])


def dict_reader(cls: type) -> Callable[[Any], Any]:
    """`vars`, without the `__getattr__` or `__getattribute__` of a subclass."""
    return vars if cls.__getattribute__ in _PLAIN_LOOKUPS and cls.__dictoffset__ else _own_dict


def _own_dict(value: Any) -> Any:
    base: Any = threading.local if issubclass(type(value), threading.local) else object
    return base.__getattribute__(value, "__dict__")


def is_immutable(base: type) -> bool:
    if issubclass(base, np.generic | np.dtype):
        return base is not np.void  # a view of a row of an array
    return f"{base.__module__}.{base.__name__}".removeprefix("builtins.") in _IMMUTABLE


def is_function(value: Any) -> bool:
    kinds = types.BuiltinFunctionType | types.MethodDescriptorType | types.WrapperDescriptorType
    return isinstance(value, kinds) or type(value).__name__ == "cython_function_or_method"


def is_pure(function: Any) -> bool:
    """Whether a function or a class depends on its arguments alone, and changes nothing else."""
    if function.__name__ in _IMPURE:
        return False
    owner = _owner(function)
    if owner is not None and (native_base(owner) in CONTENTS or issubclass(owner, torch.Tensor)):
        return True
    module = _module(function)
    if module.startswith("numpy.random"):
        return False
    if module.startswith("torch") and (function.__name__.startswith(_TORCH_SETTINGS) or owner is torch.Generator):
        return False
    return module.partition(".")[0].lstrip("_") in _PURE_MODULES


def reaches_outside(function: Any) -> bool:
    """Whether a function uses a file, the clock or a seed. That is all we ask of what a framework calls."""
    if isinstance(function.__self__, torch.Generator):
        return function.__name__ != "get_state"
    return function.__name__ in _OUTSIDE or _module(function) in ("time", "io", "_io")


def full_name(function: Any) -> str:
    return f"{_module(function).lstrip('_')}.{function.__name__}".removeprefix("builtins.").lstrip(".")


def _owner(function: Any) -> type | None:
    """The class of a method."""
    owner = getattr(function, "__objclass__", None) or getattr(function, "__self__", None)
    if owner is None or isinstance(owner, types.ModuleType):
        return None
    return native_base(owner if isinstance(owner, type) else type(owner))


def _module(function: Any) -> str:
    return str(getattr(function, "__module__", None) or getattr(_owner(function), "__module__", ""))


def random_state(value: Any) -> str | None:
    """How far a generator of Python's or NumPy's has got, or None for any other value."""
    if isinstance(value, random.Random) and not isinstance(value, random.SystemRandom):
        return repr(random.Random.getstate(value))
    if not _module(native_base(type(value))).startswith("numpy.random"):  # which `np.random` would import
        return None
    with np.printoptions(threshold=10_000):
        if isinstance(value, np.random.RandomState):
            return repr(value.get_state(legacy=False))
        return repr(value.bit_generator.state) if isinstance(value, np.random.Generator) else None
