"""Operator classes that can be made, and not run."""

from typing import Any, NoReturn

from ms_compat._core import left_out
from ms_compat.ops.primitive import Primitive


class _LeftOut(Primitive):
    _left_out: str

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        left_out.refuse(self.name, self._left_out)


def primitive(name: str, why: str = left_out.ASCEND) -> type[Primitive]:
    return type(name, (_LeftOut,), {"_left_out": why, "__doc__": f"Left out: {why}.", "__module__": __name__})
