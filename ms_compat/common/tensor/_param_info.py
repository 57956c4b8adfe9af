"""The record of a weight's name and flags, through which libraries make weights of their own."""

from __future__ import annotations

import dataclasses
from typing import Any

from ms_compat._core.base import ParameterBase


@dataclasses.dataclass
class ParamInfo:
    name: str = "Parameter"
    requires_grad: bool = True
    comm_fusion: int = 1
    layerwise_parallel: bool = False
    parallel_optimizer: bool = True

    def clone(self) -> ParamInfo:
        """Without the attributes that a library has added."""
        return ParamInfo(*(getattr(self, name) for name in FIELDS))


FIELDS = tuple(field.name for field in dataclasses.fields(ParamInfo))


class InfoOf:
    """A Parameter's record, which reads and writes the Parameter's own fields."""

    def __init__(self, parameter: ParameterBase) -> None:
        vars(self).update(_parameter=parameter, _added=vars(parameter).setdefault("_added_info", {}))

    def clone(self) -> ParamInfo:
        """A Parameter that is given this becomes a clone too, which a split model cuts as it does the original."""
        info = ParamInfo(*(getattr(self, name) for name in FIELDS))
        vars(info)["_cloned_from"] = self._parameter
        return info

    def __getattr__(self, name: str) -> Any:
        if name in FIELDS:
            return getattr(self._parameter, name)
        if name not in vars(self).get("_added", ()):
            raise AttributeError(f"'ParamInfo' object has no attribute {name!r}")
        return self._added[name]

    def __setattr__(self, name: str, value: Any) -> None:
        if name in FIELDS:
            setattr(self._parameter, name, value)
        else:
            self._added[name] = value
