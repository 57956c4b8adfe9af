"""How a row of a table becomes an operator class, and the names that go with it."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from ms_compat.ops.primitive import Primitive


class Configured(NamedTuple):
    """A body, and which of its arguments the class takes in its constructor."""

    body: Callable[..., Any]
    settings: str


Table: TypeAlias = dict[str, Callable[..., Any] | Configured]
"""Each class's body. It takes the arguments of MindSpore's class, in their order and under their names."""

_IRREGULAR = {
    "BatchMatMulExt": "bmm_ext",
    "FusedAddTopKDiv": "fused_add_topk_div",
    "InplaceIndexAddExt": "inplace_index_add",
    "Mm": "mm_ext",
    "NLLLoss2d": "nllloss_2d",
}
_ONE_WORD = """
    ACos AdamW AddN ArgMax ArgMin ArgSort Col2Im DivMod FFTFreq FFTShift GeLU HSigmoid HSwish Im2Col IsFinite IsInf
    IsNegInf LogAddExp LogSigmoid LogSumExp MatMul NonZero(?<=CountNonZero) PReLU RandInt ReLU SeLU SiLU
    XLogY
"""


def instance_name(name: str) -> str:
    """`SumExt` has the instance `sum_ext_op`."""
    name = _IRREGULAR.get(name, name).replace("AddLayerNorm", "AddLayernorm")
    name = re.sub("|".join(_ONE_WORD.split()), lambda word: word[0].capitalize(), name)
    name = re.sub(r"^([IRH]+)(?=Fft)Fft", lambda word: word[0].capitalize(), name)
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])|(?<=Pad)(?=\d)", "_", name).lower() + "_op"


def body_of(row: Callable[..., Any] | Configured) -> Callable[..., Any]:
    return row.body if isinstance(row, Configured) else row


def primitive(name: str, row: Callable[..., Any] | Configured) -> type[Primitive]:
    body = body_of(row)
    if body.__name__ == "<lambda>":
        body.__name__ = body.__qualname__ = name
    members = _with_settings(body, row.settings.split()) if isinstance(row, Configured) else _plain(body)
    return type(name, (Primitive,), {"__module__": __package__, **members})


def _plain(body: Callable[..., Any]) -> dict[str, Any]:
    def __init__(self: Primitive) -> None:
        Primitive.__init__(self)

    return {"__init__": __init__, "__call__": staticmethod(body)}


def _with_settings(body: Callable[..., Any], names: list[str]) -> dict[str, Any]:
    positional = inspect.Parameter.POSITIONAL_OR_KEYWORD
    this, parameters = inspect.Parameter("self", positional), inspect.signature(body).parameters
    constructor = inspect.Signature([this, *(parameters[name].replace(kind=positional) for name in names)])

    def __init__(self: Primitive, *args: Any, **kwargs: Any) -> None:
        Primitive.__init__(self)
        given = constructor.bind(self, *args, **kwargs)
        given.apply_defaults()
        vars(self).update({name: given.arguments[name] for name in names})

    def __call__(self: Primitive, *args: Any, **kwargs: Any) -> Any:
        if len(args) > len(operands):
            raise TypeError(f"For {self.name!r}, there are at most {len(operands)} inputs, but got {len(args)}.")
        given = {operand.name: value for operand, value in zip(operands, args, strict=False)}
        return body(**given, **kwargs, **{name: getattr(self, name) for name in names})

    operands = [parameter for name, parameter in parameters.items() if name not in names]
    vars(__init__)["__signature__"] = constructor
    vars(__call__)["__signature__"] = inspect.Signature([this, *operands])
    return {"__init__": __init__, "__call__": __call__}
