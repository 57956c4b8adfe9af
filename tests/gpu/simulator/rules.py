"""How CUDA's kernels differ from the CPU's, from torch's table of operators and from the lists here."""

import ctypes
import re
from pathlib import Path

import torch
import torchgen

INTEGERS = (torch.bool, torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64)
HALVES = (torch.float16, torch.bfloat16)

MISSING_TYPES = {
    **dict.fromkeys(("mm", "bmm", "addmm", "baddbmm", "addbmm", "addmv", "dot", "vdot", "_trilinear"), INTEGERS),
    **dict.fromkeys(("convolution", "convolution_backward", "native_dropout_backward"), INTEGERS),
    **dict.fromkeys(("avg_pool2d", "avg_pool3d", "max_pool2d_with_indices", "max_pool3d_with_indices"), INTEGERS),
    **dict.fromkeys(("upsample_bilinear2d", "_upsample_bilinear2d_aa"), INTEGERS),
    **dict.fromkeys(("upsample_bicubic2d", "_upsample_bicubic2d_aa"), INTEGERS),
    **dict.fromkeys(("histc", "igamma", "igammac", "angle"), HALVES),
    "scatter_reduce": (torch.bool,),
}
"""The types of the first argument that torch's `OpInfo` lists for a CPU and not for CUDA."""

HOST_ARGUMENTS = {
    "copy": (0, 1),
    "index": (1,),
    "_index_put_impl": (1,),
    "_ctc_loss": (1, 2, 3),
    "_ctc_loss_backward": (2, 3, 4),
}
"""The arguments that may be on the CPU. Fetching them is a wait."""

WAITS = {
    *("_local_scalar_dense", "equal", "nonzero", "masked_select", "bincount", "repeat_interleave.Tensor"),
    *("_unique", "_unique2", "unique_dim", "unique_consecutive", "unique_dim_consecutive"),
    *("masked_fill_.Tensor", "index_fill_.int_Tensor"),
}
"""These give Python a value, have a result whose shape depends on values, or read a scalar argument on the host."""

_CHOOSE_THEIR_BACK_END = ("copy_", "convolution", "convolution_backward", "kaiser_window.beta")
"""The table gives these no kernel by device. They look at their arguments, and would find that CUDA was not built."""

_REFUSED_VALUE = re.compile(
    "out of (bounds|range)|[Ii]nvalid index|invalid max index|Expected idx >= 0|Class values|target out of"
    "|between 0 and 1|probability tensor|invalid multinomial|p_in >= 0|must be non-negative|can not be negative"
)
_REFUSED_ARGUMENT = re.compile("[Dd]imension out of|for storage|selected index k")


class Rule(ctypes.Structure):
    _fields_ = (
        ("missing_types", ctypes.c_uint64),  # a bit for each ScalarType
        ("host_arguments", ctypes.c_uint32),  # a bit for each position
        ("takes_host_scalars", ctypes.c_bool),  # whether an input of rank 0 may be on the CPU
        ("waits", ctypes.c_bool),
        ("waits_for_masks", ctypes.c_bool),  # whether a Bool index has its entries counted
        ("needs_one_type", ctypes.c_bool),  # whether all lists of tensors must agree in type and layout
        ("cpu_needs_plain_strides", ctypes.c_bool),  # whether only the CPU's kernel goes wrong with others
    )


def is_device_assert(op, message):
    """Whether a CPU kernel refused a tensor's values. CUDA's finds that out on the device, and spoils the process."""
    return op == "aten::_assert_async" or bool(_REFUSED_VALUE.search(message) and not _REFUSED_ARGUMENT.search(message))


def operators(type_number):
    """The name and the rule of each operator that needs a kernel."""
    entries = _table()
    for name, entry in entries.items():
        is_by_device = torch._C._dispatch_has_kernel_for_dispatch_key(f"aten::{name}", "CPU")
        kernels = entry + "".join(entries[other] for other in re.findall(r"structured_delegate: (\S+)", entry))
        if name in _CHOOSE_THEIR_BACK_END or (is_by_device and re.search(r"\bCUDA\b|ufunc_inner_loop", kernels)):
            yield name, _rule(name, entry, type_number)
        elif is_by_device and "Composite" not in kernels:
            yield name, Rule(missing_types=~0)


def _rule(name, entry, type_number):
    stem = name.partition(".")[0].removesuffix("_")
    return Rule(
        missing_types=sum(1 << type_number(dtype) for dtype in MISSING_TYPES.get(stem, ())),
        host_arguments=sum(1 << position for position in HOST_ARGUMENTS.get(stem, ())),
        takes_host_scalars="device_check: NoCheck" in entry,
        waits=name in WAITS,
        waits_for_masks=stem in ("index", "_index_put_impl"),
        needs_one_type=stem in ("_fused_adam", "_fused_adamw", "_fused_adagrad", "_fused_sgd"),
        cpu_needs_plain_strides=name == "native_batch_norm_backward",
    )


def _table():
    """The text of each entry of native_functions.yaml. Parsing it in full would add seconds to every process."""
    text = (Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml").read_text("utf-8")
    return {entry.partition("(")[0]: entry for entry in re.sub("#.*", "", text).split("\n- func: ")[1:]}
