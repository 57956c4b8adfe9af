"""Descriptions of users' kernels: their operands, types and layouts.

MindSpore's compiler chooses a kernel by them. Here they are built and checked, and nothing reads them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from typing_extensions import Self

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize

__all__ = [
    "AiCPURegOp",
    "AkgAscendRegOp",
    "AkgGpuRegOp",
    "CpuRegOp",
    "CustomRegOp",
    "DataType",
    "TBERegOp",
    "custom_info_register",
    "op_info_register",
]

F = TypeVar("F", bound=Callable[..., Any])


@api
def op_info_register(op_info: str | dict[str, Any]) -> Callable[[F], F]:
    """Decorates the kernel that `op_info` describes. A Primitive runs here only if it has a `__call__`."""
    checks.instance("op_info", op_info, str, dict)
    return lambda kernel: kernel


def custom_info_register(*reg_info: str | dict[str, Any]) -> Callable[[F], F]:
    """Decorates the function of a `Custom` with its description for each device."""

    def attach(kernel: F) -> F:
        kernel.reg_info = reg_info  # type: ignore[attr-defined]
        return kernel

    return attach


_TYPES = {
    "None": "", "BOOL": "bool", "BF16": "bfloat16", "C64": "complex64", "C128": "complex128",
    **{f"{kind[0].upper()}{bits}": f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{f"F{bits}": f"float{bits}" for bits in (16, 32, 64)},
}  # fmt: skip
_LAYOUTS = {
    "None": ("",), "Default": ("DefaultFormat",), "5HD": ("NC1HWC0",),
    "Default_Tuple": ("DefaultFormat", "tuple"), "Default_List": ("DefaultFormat", "list"),
    "FracZ": ("FRACTAL_Z",), "FracNZ": ("FRACTAL_NZ",), "ND_RNNBIAS": ("ND_RNN_BIAS",),
    "FracZNLSTM": ("FRACTAL_ZN_LSTM",), "FracZNRNN": ("FRACTAL_ZN_RNN",),
    **{name: (name,) for name in ("NCHW", "NHWC", "HWCN", "NCDHW", "NDHWC", "DHWCN", "ChannelLast")},
    **{name: (name,) for name in ("NC1HWC0", "NDC1HWC0", "C1HWNCoC0", "FRACTAL_Z_3D")},
}  # fmt: skip

DataType = type(
    "DataType",
    (),
    {
        "__doc__": "Each pair of a type and a layout, under a name such as `F32_Default`.",
        **{f"{a}_{b}": (dtype, *layout) for a, dtype in _TYPES.items() for b, layout in _LAYOUTS.items()},
    },
)

_KEYS = {
    "param_type": "paramType", "value_type": "type", "default_value": "defaultValue", "need_compile": "needCompile",
    "value_depend": "valueDepend",
}  # fmt: skip
_KINDS = {"index": int, "need_compile": bool}


def _entries(section: str, *fields: str, keys: dict[str, str] = _KEYS, **defaults: str) -> Callable[..., Any]:
    """A method that adds an entry to `section`. Its arguments are `fields`, and any others by keyword."""

    def add(self: RegOp, *args: Any, **kwargs: Any) -> RegOp:
        if len(args) > len(fields):
            raise TypeError(f"An entry of {section!r} takes the arguments {list(fields)}, but got {summarize(args)}.")
        entry = {}
        for name, value in {**defaults, **dict(zip(fields, args, strict=False)), **kwargs}.items():
            if name not in fields:
                entry[name] = value
            elif value is not None:
                entry[keys.get(name, name)] = checks.instance(name, value, _KINDS.get(name, str))
        self._info[section].append(entry)
        return self

    return add


def _setting(key: str, kind: type, default: Any = None) -> Callable[..., Any]:
    """A method that sets `key` to its one argument, which comes under any keyword."""

    def put(self: RegOp, *args: Any, **kwargs: Any) -> RegOp:
        (value,) = (*args, *kwargs.values()) or (default,)
        if value is not None:
            self._info[key] = checks.instance(key, value, kind)
        return self

    return put


class RegOp:
    """Builds a description by a chain of calls, which ends in `get_op_info`."""

    @api
    def __init__(self, op_name: str = "") -> None:
        if not isinstance(op_name, str) or not op_name.strip():
            raise ValueError(f"'op_name' must be a name, but got {summarize(op_name)}.")
        self.op_name = op_name
        self._info: dict[str, Any] = {"op_name": op_name, "fusion_type": ""}
        self._info.update(inputs=[], outputs=[], attr=[], dtype_format=[])

    fusion_type = _setting("fusion_type", str)

    @api
    def dtype_format(self, *args: tuple[str, ...]) -> Self:
        """Add one combination that the kernel takes: a `DataType` for each input, and then for each output."""
        count = len(self._info["inputs"]) + len(self._info["outputs"])
        if len(args) != count or not all(isinstance(item, tuple) and len(item) in (2, 3) for item in args):
            raise ValueError(f"'args' must be a DataType for each of {count} operands, but got {summarize(args)}.")
        self._info["dtype_format"].append(args)
        return self

    def get_op_info(self) -> dict[str, Any]:
        return dict(self._info)


class CpuRegOp(RegOp):
    def __init__(self, op_name: str) -> None:
        super().__init__(op_name)
        self._info["imply_type"] = "CPU"

    input = _entries("inputs", "index", "name", "param_type")
    output = _entries("outputs", "index", "name", "param_type")
    attr = _entries("attr", "name", "value_type", "value")


class AiCPURegOp(CpuRegOp):
    def __init__(self, op_name: str) -> None:
        super().__init__(op_name)
        self._info["imply_type"] = "AiCPU"


class AkgRegOp(RegOp):
    def __init__(self, op_name: str, processor: str) -> None:
        super().__init__(op_name)
        self._info.update(imply_type="AKG", processor=processor)

    input = _entries("inputs", "index", "name", "param_type")
    output = _entries("outputs", "index", "name")
    attr = _entries("attr", "name", "param_type", "value_type")


class AkgGpuRegOp(AkgRegOp):
    def __init__(self, op_name: str) -> None:
        super().__init__(op_name, "CUDA")


class AkgAscendRegOp(AkgRegOp):
    def __init__(self, op_name: str) -> None:
        super().__init__(op_name, "AiCore")


class AkgCpuRegOp(AkgRegOp):
    def __init__(self, op_name: str) -> None:
        super().__init__(op_name, "CPU")


class CustomRegOp(RegOp):
    """Describes the function of a `Custom`."""

    def __init__(self, op_name: str = "Custom") -> None:
        super().__init__(op_name)
        self._info["target"] = "UnKnown"

    input = _entries("inputs", "index", "name", "param_type", param_type="required")
    output = _entries("outputs", "index", "name", "param_type", param_type="required")
    attr = _entries("attr", "name", "param_type", "value_type", "default_value")
    target = _setting("target", str)


class TBERegOp(RegOp):
    """Describes a kernel for Ascend's cores."""

    def __init__(self, op_name: str) -> None:
        super().__init__(op_name)
        flags = "async_flag partial_flag dynamicRankSupport dynamicShapeSupport dynamicCompileStatic needCheckSupport"
        self._info.update(dict.fromkeys([*flags.split(), "dynamicFormat"], False), imply_type="TBE", compute_cost=10)
        self._info.update(dict.fromkeys(("binfile", "kernel", "reshape_type", "op_pattern"), ""))
        self._info.update(real_input_index=[], input_to_attr_index=[], unknown_shape_formats=[])

    input = _entries("inputs", "index", "name", "need_compile", "param_type", "shape", "value_depend")
    output = _entries(
        "outputs", "index", "name", "need_compile", "param_type", "shape", keys={"param_type": "paramType"}
    )
    attr = _entries("attr", "name", "param_type", "value_type", "value", "default_value")
    async_flag = _setting("async_flag", bool, False)
    binfile_name = _setting("binfile", str)
    compute_cost = _setting("compute_cost", int, 10)
    dynamic_compile_static = _setting("dynamicCompileStatic", bool, False)
    dynamic_rank_support = _setting("dynamicRankSupport", bool)
    dynamic_shape = _setting("dynamicShapeSupport", bool, False)
    input_to_attr_index = _setting("input_to_attr_index", list)
    is_dynamic_format = _setting("dynamicFormat", bool, False)
    kernel_name = _setting("kernel", str)
    need_check_supported = _setting("needCheckSupport", bool, False)
    op_pattern = _setting("op_pattern", str)
    partial_flag = _setting("partial_flag", bool, True)
    real_input_index = _setting("real_input_index", list)
    reshape_type = _setting("reshape_type", str)

    @api
    def unknown_shape_formats(self, unknown_shape_formats: list[str]) -> Self:
        formats = checks.instance("unknown_shape_formats", unknown_shape_formats, list)
        self._info["unknown_shape_formats"].append(formats)
        return self
