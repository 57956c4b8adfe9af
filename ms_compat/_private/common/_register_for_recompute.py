"""`mindspore.common._register_for_recompute`."""

import types
from collections.abc import Callable
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._private.common.recompute import _RecomputeCell

__all__ = ["recompute_registry"]


class _Registry:
    """Libraries register a Cell that also rewinds their own Generators. `Cell.recompute` here rewinds every one."""

    recompute_generator: Callable[..., Any] = _RecomputeCell

    @api
    def register(self, fn: Callable[..., Any]) -> None:
        self.recompute_generator = checks.instance("fn", fn, types.FunctionType)

    def get(self) -> Callable[..., Any]:
        return self.recompute_generator


recompute_registry = _Registry()
