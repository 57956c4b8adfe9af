"""Every public function, class and method, with its names, its notes and the parameters that it never reads."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Iterator
from importlib import import_module
from types import FunctionType
from typing import Any

from ms_compat._core import declare, left_out, naming

# The first name that an object gets is the one that it is listed under.
NAMESPACES = """
    . ops nn train amp numpy scipy.linalg scipy.fft scipy.optimize mint mint.nn mint.nn.functional mint.linalg
    mint.special mint.optim mint.distributed experimental.optim experimental.optim.lr_scheduler common.initializer
    context runtime communication communication.comm_func parallel parallel.auto_parallel parallel.nn profiler
    nn.transformer nn.probability.distribution nn.probability.bijector dataset dataset.config dataset.transforms
    dataset.vision dataset.text dataset.audio mindrecord rewrite boost ops.function.nn_func ops.auto_generate
    ops.operations.array_ops ops.operations.image_ops ops.operations.math_ops ops.operations.nn_ops
    ops.operations.random_ops ops.operations.sparse_ops ops.operations.linalg_ops ops.operations._inner_ops
    ops.operations._quant_ops ops.operations._rl_inner_ops
"""
CALLS = ("__init__", "__call__", "construct")
"""The methods that go by the name of their class."""

HOOKS = ("Callback", "DSCallback", "WaitedDSCallback", "LossScaleManager", "Metric", "Replacement")
"""The framework calls these classes' methods, so they and their overrides take arguments that they may not need."""


def public() -> dict[Any, list[str]]:
    """Each function, class and method, with all its names. A method is listed under one class."""
    names: dict[Any, list[str]] = {}
    for path in NAMESPACES.split():
        module = import_module(f"mindspore.{path}".rstrip("."))
        for name in sorted(dir(module)):
            if not name.startswith("_") and _is_ours(value := getattr(module, name, None)):
                is_repeat = path.startswith("ops.") or name in ("Tensor", "Parameter", "Cell")
                if not (is_repeat and value in names) and name != "load_ipython_extension":
                    names.setdefault(value, []).append(f"{path}.{name}".lstrip("."))
    seen = set()
    for owner in sorted((x for x in names if isinstance(x, type)), key=lambda x: (len(x.__mro__), names[x])):
        for name in dir(owner):
            if not name.startswith("_") and name not in CALLS and (body := method(owner, name)):
                if (body, name) not in seen:
                    names.setdefault(body, []).append(f"{names[owner][0]}.{name}")
                seen.add((body, name))
    return names


def method(owner: type, name: str) -> FunctionType | None:
    value = inspect.getattr_static(owner, name, None)
    value = value.__func__ if isinstance(value, staticmethod | classmethod) else value
    return value if isinstance(value, FunctionType) and _is_ours(value) else None


def functions(api: Any) -> list[FunctionType]:
    """What runs when `api` is used."""
    return [body for name in CALLS if (body := method(api, name))] if isinstance(api, type) else [api]


def parameters(api: Any) -> set[str]:
    return {name for function in functions(api) for name in inspect.signature(function).parameters}


def notes(api: Any) -> Iterator[declare.Note]:
    """Its own, those of what it wraps, and those of its bases about arguments that it takes too."""
    yield from declare.NOTES.get(api, ())
    if not isinstance(api, type):
        yield from notes(api.__wrapped__) if hasattr(api, "__wrapped__") else ()
        return
    for function in functions(api):
        yield from notes(function)
    for note in (note for base in api.__mro__[1:] for note in declare.NOTES.get(base, ())):
        if taken := tuple(name for name in note.arguments if name in parameters(api)):
            yield note._replace(arguments=taken)


def undeclared(api: Any) -> list[str]:
    """The parameters that no code reads and no note explains."""
    if left_out.reason(api):
        return []
    declared = {name for note in notes(api) for name in note.arguments}
    return [name for function in functions(api) for name in _unread(inspect.unwrap(function)) if name not in declared]


def _unread(function: FunctionType) -> list[str]:
    steps, read = list(dis.get_instructions(function)), set(function.__code__.co_cellvars)
    for step in steps:
        if "LOAD_FAST" in step.opname:
            read.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    is_abstract = not any(step.opname.startswith(("RETURN_", "YIELD_")) for step in steps)
    is_abstract |= getattr(function, "__isabstractmethod__", False)
    if is_abstract or _is_hook(function) or {"locals", "refuse"} & {*function.__code__.co_names}:
        return []
    names, *rest = inspect.getargs(function.__code__)
    names = [*names, *filter(None, rest)]
    return [name for name in names if name not in {*read, "self", "cls"} and not name.startswith("_")]


def _is_hook(function: FunctionType) -> bool:
    owner = function.__globals__.get(function.__qualname__.partition(".")[0])
    bases = (base for base in getattr(owner, "__mro__", ()) if base.__name__ in HOOKS)
    return function.__name__ != "__init__" and any(function.__name__ in vars(base) for base in bases)


def _is_ours(value: object) -> bool:
    return isinstance(value, type | FunctionType) and naming.own_name(value.__module__).startswith(naming.OURS)
