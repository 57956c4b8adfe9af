"""Which parts of a network compute in half precision."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ms_compat import nn, ops
from ms_compat._core import changes, checks, dtypes, naming
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, summarize
from ms_compat._core.state import override

__all__ = [
    "AMP_BLACK_LIST",
    "AMP_WHITE_LIST",
    "auto_mixed_precision",
    "custom_mixed_precision",
    "get_black_list",
    "get_white_list",
]

AMP_WHITE_LIST: list[type] = [
    nn.Conv1d, nn.Conv2d, nn.Conv3d, nn.Conv1dTranspose, nn.Conv2dTranspose, nn.Conv3dTranspose, nn.Dense, nn.LSTMCell,
    nn.RNNCell, nn.GRUCell, ops.Conv2D, ops.Conv3D, ops.Conv2DTranspose, ops.Conv3DTranspose, ops.Conv2DBackpropInput,
    ops.MatMul, ops.BatchMatMul, ops.PReLU, ops.ReLU, ops.Ger,
]  # fmt: skip
"""What computes in half precision at level O1."""

_WHITE_LAYERS: list[type] = [
    nn.Dense, nn.Conv1d, nn.Conv2d, nn.Conv3d, nn.Conv1dTranspose, nn.Conv2dTranspose, nn.Conv3dTranspose
]  # fmt: skip
AMP_BLACK_LIST: list[type] = [nn.BatchNorm1d, nn.BatchNorm2d, nn.BatchNorm3d, nn.LayerNorm]
"""What stays in float32 at level O2."""


def get_white_list() -> list[type]:
    return list(AMP_WHITE_LIST)


def get_black_list() -> list[type]:
    return list(AMP_BLACK_LIST)


@api
def auto_mixed_precision(network: nn.Cell, amp_level: str = "O0", dtype: Type = dtypes.float16) -> nn.Cell:
    """Change `network` to compute in `dtype`: not at all (O0), on the white list (O1), off the black list (O2), or
    everywhere (O3). The Cell that is returned gives float32."""
    if amp_level == "auto":
        raise NotImplementedError("ms_compat does not support 'amp_level' 'auto'. The nearest is 'O1'.")
    checks.instance("network", network, nn.Cell)
    checks.one_of("dtype", dtype, (dtypes.float16, dtypes.bfloat16))
    if checks.one_of("amp_level", amp_level, ("O0", "O1", "O2", "O3")) == "O0":
        return network
    if amp_level == "O1":
        listed = _WHITE_LAYERS if changes.o1_lowers_layers_only else AMP_WHITE_LIST
        network = custom_mixed_precision(network, white_list=listed, dtype=dtype)
    else:
        network = custom_mixed_precision(network, black_list=AMP_BLACK_LIST if amp_level == "O2" else [], dtype=dtype)
    network._amp_level = amp_level
    return network


@api
def custom_mixed_precision(
    network: nn.Cell,
    *,
    white_list: list[type] | None = None,
    black_list: list[type] | None = None,
    dtype: Type = dtypes.float16,
) -> nn.Cell:
    """Level O1 with a white list of Cell and Primitive classes, or level O2 with a black list."""
    checks.instance("network", network, nn.Cell)
    checks.one_of("dtype", dtype, (dtypes.float16, dtypes.bfloat16))
    if (white_list is None) == (black_list is None):
        raise ValueError("give one of 'white_list' and 'black_list'.")
    if white_list is not None:
        _lower_only(network, _classes("white_list", white_list), dtype)
        return network
    lower_except(network, _classes("black_list", black_list), dtype)
    return _OutputAs(network, dtypes.float32)


def _classes(name: str, listed: Any) -> tuple[type, ...]:
    for item in checks.instance(name, listed, list):
        if not (isinstance(item, type) and issubclass(item, nn.Cell | ops.Primitive)):
            raise TypeError(f"'{name}' must hold Cell and Primitive classes, but got {summarize(item)}.")
    return tuple(listed)


class _OutputAs(nn.Cell):
    def __init__(self, backbone: nn.Cell, dtype: Type) -> None:
        super().__init__(auto_prefix=False)
        self._backbone = backbone
        self.dtype = dtype
        self.training = backbone.training

    def construct(self, *args: Any, **kwargs: Any) -> Any:
        return ops.mixed_precision_cast(self.dtype, self._backbone(*args, **kwargs))


def lower_except(network: nn.Cell, kept: tuple[type, ...], dtype: Type) -> None:
    """Compute in `dtype`, apart from the Cells of the classes in `kept`, whose outputs are cast to it."""
    network.to_float(dtype)
    keep_in_float32(network, kept, dtype)


def keep_in_float32(network: nn.Cell, kept: tuple[type, ...], dtype: Type) -> None:
    wrappers: dict[nn.Cell, nn.Cell] = {}
    for _, parent in list(network.cells_and_names()):
        for name, child in list(parent._cells.items()):
            if isinstance(child, kept) and isinstance(child, nn.Cell):
                if not isinstance(parent, _OutputAs):
                    parent._cells[name] = wrappers.setdefault(child, _OutputAs(child, dtype))
                child.to_float(dtypes.float32)


class _Lowered:
    """Calls a function with its floating arguments in `dtype`, and gives float32."""

    def __init__(self, function: Callable[..., Any], dtype: Type) -> None:
        self.function, self.dtype = function, dtype

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        args, kwargs = ops.mixed_precision_cast(self.dtype, (args, kwargs))
        with override(precision=dtypes.torch_dtype(self.dtype)):
            return ops.mixed_precision_cast(dtypes.float32, self.function(*args, **kwargs))


def _lower_only(network: nn.Cell, lowered: tuple[type, ...], dtype: Type) -> None:
    """Of the Primitives, this reaches those that users' Cells hold as attributes."""
    for _, cell in network.cells_and_names():
        members = vars(cell)
        if cell._float_type is not None:
            continue
        if type(cell) in lowered:
            members.setdefault("construct", _Lowered(cell.construct, dtype))
        elif not naming.is_ours(type(cell)):
            members.update(
                {
                    name: _Lowered(x, dtype)
                    for name, x in members.items()
                    if type(x) in lowered and isinstance(x, ops.Primitive)
                }
            )


# MindSpore's own steps, which projects with levels of their own import.


def _auto_white_list(network: nn.Cell, white_list: list[type], dtype: Type = dtypes.float16) -> nn.Cell:
    return custom_mixed_precision(network, white_list=list(white_list), dtype=dtype)


def _auto_black_list(network: nn.Cell, black_list: list[type], dtype: Type = dtypes.float16) -> nn.Cell:
    lower_except(network, tuple(black_list), dtype)
    return network


def _auto_mixed_precision_rewrite(
    network: nn.Cell, dtype: Type, *, white_list: list[type] | None = None, black_list: list[type] | None = None
) -> nn.Cell:
    return custom_mixed_precision(network, white_list=white_list, black_list=black_list, dtype=dtype)
