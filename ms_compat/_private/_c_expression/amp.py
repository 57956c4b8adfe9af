"""`mindspore._c_expression.amp`: a Cell's `amp_strategy`, which a graph follows and eager code does not."""

from __future__ import annotations

import enum
from typing import Any

from ms_compat._core import checks, dtypes
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api

__all__ = ["AmpLevel", "AmpStrategy", "create_amp_strategy"]


class AmpLevel(enum.Enum):
    AmpO0 = 0
    AmpO1 = 1
    AmpO2 = 2
    AmpO3 = 3
    AmpAuto = 4


class AmpStrategy:
    def __init__(self, level: AmpLevel, dtype: Type, white_list: list[Any], black_list: list[Any]) -> None:
        self._level, self._dtype, self._white_list, self._black_list = level, dtype, white_list, black_list
        self.operand_type = dtypes.torch_dtype(dtype) if level in (AmpLevel.AmpO2, AmpLevel.AmpO3) else None
        """What every floating operand is cast to, if any is."""

    def get_amp_level(self) -> AmpLevel:
        return self._level

    def get_amp_dtype(self) -> Type:
        return self._dtype

    def get_white_list(self) -> list[Any]:
        return list(self._white_list)

    def get_black_list(self) -> list[Any]:
        return list(self._black_list)


@api
def create_amp_strategy(
    amp_level: AmpLevel, amp_dtype: Type, white_list: list[Any], black_list: list[Any]
) -> AmpStrategy:
    """O2 and O3 compute in `amp_dtype`. A list of operators is refused at each level that would read it."""
    if checks.instance("amp_level", amp_level, AmpLevel) in (AmpLevel.AmpO1, AmpLevel.AmpAuto):
        checks.unsupported("white_list", list(white_list), [])
    if amp_level in (AmpLevel.AmpO2, AmpLevel.AmpAuto):
        checks.unsupported("black_list", list(black_list), [])
    return AmpStrategy(amp_level, checks.instance("amp_dtype", amp_dtype, Type), white_list, black_list)
