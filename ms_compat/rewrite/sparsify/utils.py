"""Which sparse operator stands for a dense one, and what kind of tensor it gives."""

from __future__ import annotations

import enum
import inspect
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ms_compat import ops
from ms_compat._core import checks
from ms_compat._core.errors import summarize
from ms_compat.rewrite._source import is_library


class ArgType(enum.Enum):
    """The kind of an argument. ANY is for rules, and fits all kinds."""

    NONSPARSE = 1
    CSR = 2
    COO = 3
    ANY = 4


class SparseFunc(NamedTuple):
    """A function, or the name of one in `ops`, with the kinds that it takes and gives if it has no annotations."""

    fn: str | Callable[..., Any]
    inputs: Any = None
    outputs: Any = None


class Rule(NamedTuple):
    function: Callable[..., Any]
    inputs: tuple[ArgType, ...]
    output: Any
    """An ArgType, or a tuple of them."""


_KINDS = {"CSRTensor": ArgType.CSR, "COOTensor": ArgType.COO}
_DENSE = {"Tensor", "TensorBase", "Type", "Number", "int", "float", "bool", "str"}


class Rules:
    """The user's rules, then ours."""

    def __init__(self, given: Mapping[Any, Any]) -> None:
        self._given = {source: list(map(_rule, _several(targets))) for source, targets in given.items()}

    def find(self, function: Any, kinds: tuple[Any, ...], keywords: list[str]) -> Rule | None:
        for source, rules in self._given.items():
            for rule in reversed(rules) if source is function or source == function else ():
                if _fits(rule, kinds):
                    return rule
        if not is_library(function) or not kinds or kinds[0] not in _KINDS.values():
            return None
        name = getattr(function, "__name__", type(function).__name__).lower()
        name = {"matmul": "mv" if function is ops.matmul else "", "reducesum": "reduce_sum"}.get(name, name)
        sparse = vars(ops).get(f"{kinds[0].name.lower()}_{name}")
        if not inspect.isfunction(sparse) or getattr(function, "keep_dims", False):
            return None
        signature = inspect.signature(sparse)
        try:
            given = signature.bind(
                *kinds[: len(kinds) - len(keywords)], **dict(zip(keywords[::-1], kinds[::-1], strict=False))
            )
        except TypeError:
            return None
        for key, kind in given.arguments.items():
            if kind is not annotated_kind(signature.parameters[key].annotation, kinds[0]):
                return None
        return Rule(sparse, kinds, annotated_kind(signature.return_annotation, kinds[0]))


def annotated_kind(annotation: Any, generic: ArgType | None = None) -> ArgType:
    """The kind for a type, or for the first of a union. `generic` is what a type variable stands for."""
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", str(annotation))
    name = re.split(r"[ \[]", text)[0].rpartition(".")[2]
    if name in _KINDS:
        return _KINDS[name]
    if generic is None and name not in _DENSE:
        raise ValueError(f"the annotation {text!r} is not a tensor, a number or a string.")
    return generic if generic and name == "S" else ArgType.NONSPARSE


def _fits(rule: Rule, kinds: tuple[Any, ...]) -> bool:
    if rule.inputs == (ArgType.ANY,):
        return True
    pairs = zip(rule.inputs, kinds, strict=False)
    return len(kinds) <= len(rule.inputs) and all(wanted in (kind, ArgType.ANY) for wanted, kind in pairs)


def _several(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) and not isinstance(value, SparseFunc) else (value,)


def _rule(target: Any) -> Rule:
    name, inputs, outputs = target if isinstance(target, SparseFunc) else SparseFunc(target)
    function = vars(ops).get(name) if isinstance(name, str) else name
    if not callable(function):
        raise ValueError(f"a sparse rule must be a function or the name of one in 'ops', but got {summarize(name)}.")
    if not inputs or not outputs:
        signature = inspect.signature(function)
        taken = [] if inputs else [parameter.annotation for parameter in signature.parameters.values()]
        given = [] if outputs else _several(signature.return_annotation)
        if signature.empty in (*taken, *given):
            raise ValueError(f"the rule {summarize(name)} needs annotations, or a SparseFunc with inputs and outputs.")
        prefix = getattr(function, "__name__", "")[:3].upper()
        generic = ArgType.__members__.get(prefix, ArgType.NONSPARSE) if is_library(function) else None
        inputs = inputs or [annotated_kind(annotation, generic) for annotation in taken]
        outputs = outputs or [annotated_kind(annotation, generic) for annotation in given]
    inputs, outputs = (
        tuple(checks.instance("sparse_rules", x, ArgType) for x in _several(xs)) for xs in (inputs, outputs)
    )
    return Rule(function, inputs, outputs[0] if len(outputs) == 1 else outputs)
