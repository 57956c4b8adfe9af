"""The private API that tracing needs: the dispatch mode, and the schemas of ATen's operators."""

import functools
from typing import Any

import torch
from torch._ops import OpOverload as Operator
from torch.utils._python_dispatch import TorchDispatchMode as DispatchMode

__all__ = [
    "DispatchMode",
    "Operator",
    "aten",
    "gives_no_tensor",
    "is_known_to_inductor",
    "is_operator",
    "is_view",
    "may_be_symbolic",
    "named",
    "names",
    "out_of_place",
    "signature",
    "written",
]

aten: Any = torch.ops.aten


def is_operator(function: object) -> bool:
    return isinstance(function, Operator)


def names(operator: Operator) -> list[str]:
    return [arg.name for arg in operator._schema.arguments]


def named(operator: Operator, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """The arguments that were given, by name."""
    return dict(zip((arg.name for arg in operator._schema.arguments), args, strict=False)) | kwargs


@functools.cache
def written(operator: Operator) -> tuple[int, ...]:
    """The positions of the arguments that `operator` writes to."""
    return tuple(i for i, arg in enumerate(operator._schema.arguments) if arg.alias_info and arg.alias_info.is_write)


@functools.cache
def may_be_symbolic(operator: Operator) -> frozenset[str]:
    """The names of the arguments that take a size, or a number to compute with. An axis, for one, is not among them."""
    kinds = {arg.name: arg.real_type.str() for arg in operator._schema.arguments}  # type: ignore[attr-defined]
    return frozenset(name for name, kind in kinds.items() if "SymInt" in kind or kind in ("Scalar", "Tensor"))


@functools.cache
def is_view(operator: Operator) -> bool:
    """Whether the results share the memory of the first argument, which is left as it is."""
    return not written(operator) and any(arg.alias_info for arg in operator._schema.arguments[:1])


@functools.cache
def gives_no_tensor(operator: Operator) -> bool:
    """Whether it has results, and they are Python's own values."""
    results = [str(result.type) for result in operator._schema.returns]
    return bool(results) and not any("Tensor" in kind for kind in results)


@functools.cache
def out_of_place(operator: Operator) -> Operator | None:
    """The operator that returns what `operator` writes to its first argument."""

    def types(candidate: Operator) -> list[str]:
        return [str(arg.type) for arg in candidate._schema.arguments]

    stem = operator.overloadpacket.__name__.removesuffix("_")
    for name in (f"{stem}_functional", stem):
        if packet := getattr(aten, name, None):
            for candidate in (getattr(packet, overload) for overload in packet.overloads()):
                if not written(candidate) and types(candidate) == types(operator):
                    return candidate
    return None


def signature(operator: Operator) -> str:
    """The arguments and results, as `torch.library.define` takes them."""
    return "(" + str(operator._schema).partition("(")[2]


def is_known_to_inductor(operator: Operator) -> bool:
    """Otherwise inductor calls its kernel on operands with any strides, and guesses those of the result."""
    from torch._inductor import decomposition, lowering

    if operator in decomposition.select_decomp_table():
        return True
    if operator in lowering.fallbacks:
        return lowering.maybe_layout_constraints(operator) not in (None, lowering.require_dense)
    return operator in lowering.lowerings
