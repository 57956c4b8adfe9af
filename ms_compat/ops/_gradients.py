"""The gradients of operators as Primitives, which users' own `bprop`s and the MindIR files of training steps call.

Nearly all are pullbacks through the operator itself, so that they cannot disagree with `grad`.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from ms_compat import ops
from ms_compat._core import checks, tree
from ms_compat._core.base import TensorBase, unwrap, wrap
from ms_compat._core.checks import Ints, Shape
from ms_compat._core.errors import api, op
from ms_compat.autodiff._tape import Recording
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

Function = Callable[..., Any]


def _pull(forward: Function, dout: Tensor, *inputs: Tensor) -> Any:
    """The gradient of each of `inputs`, if `dout` is that of the first result of `forward`."""
    recording = Recording(lambda xs: tree.leaves(forward(*xs), TensorBase)[0], [wrap(unwrap(x)) for x in inputs])
    cotangent, shape = unwrap(dout), recording.output.shape
    gradients = recording.pull_back([checks.shape_is("the gradient", cotangent, shape) if shape else cotangent.sum()])
    return gradients if len(inputs) > 1 else gradients[0]


def _pull_linear(forward: Function, dout: Tensor, shape: Shape) -> Tensor:
    """Likewise for a linear map, whose input matters only by its `shape`."""
    return _pull(forward, dout, dout.new_zeros(checks.integers("shape", shape)))


def _define(name: str, setup: Function, doc: str) -> type[Primitive]:
    """A Primitive whose constructor is `setup`, which returns the function to call."""
    signature = inspect.signature(setup)

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        Primitive.__init__(self)
        given = signature.bind(*args, **kwargs)
        given.apply_defaults()
        vars(self).update(given.arguments, _function=setup(*args, **kwargs))

    def __call__(self: Any, *operands: Any) -> Any:
        return self._function(*operands)

    this = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    vars(__init__)["__signature__"] = inspect.Signature([this, *signature.parameters.values()])
    members = {"__init__": api(__init__), "__call__": op(__call__), "__doc__": doc, "__module__": __name__}
    return type(name, (Primitive,), members)


def _through(forward: Function, operands: str, count: int = 1) -> Function:
    """The setup for a gradient that takes the settings of `forward`.

    `operands` names those of its call: `dout`, `_` for a saved result that is not needed, and the forward operands in
    their order. The first `count` of those get gradients. If the first is `shape`, it stands for a linear map's input.
    """
    names = operands.split()

    def setup(*args: Any, **kwargs: Any) -> Function:
        operator = forward(*args, **kwargs)

        def call(*values: Any) -> Any:
            if len(values) != len(names):
                raise TypeError(f"the number of inputs must be {len(names)}, but got {len(values)}.")
            given = [value for name, value in zip(names, values, strict=True) if name not in ("dout", "_")]
            pull: Function = _pull_linear if "shape" in names else _pull
            return pull(lambda *xs: operator(*xs, *given[count:]), values[names.index("dout")], *given[:count])

        return call

    setup.__signature__ = inspect.signature(forward)  # type: ignore[attr-defined]
    return setup


def _pair(forward: Function) -> Function:
    """`grad_x` and `grad_y` only let MindSpore skip a gradient."""
    return lambda grad_x=True, grad_y=True: forward


def _average_3d(
    kernel_size: Ints = 1,
    strides: Ints = 1,
    pads: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int = 0,
    data_format: str = "NCDHW",
    pad_mode: str = "pad",
) -> Function:
    pad = pads if pad_mode.lower() == "pad" else 0
    return ops.AvgPool3D(
        kernel_size, strides, pad_mode, pad, ceil_mode, count_include_pad, divisor_override, data_format
    )


def _max_3d(
    kernel_size: Ints = 1, strides: Ints = 1, pad_mode: str = "VALID", pad_list: Ints = 0, data_format: str = "NCDHW"
) -> Function:
    pad_mode = {"CALCULATED": "pad"}.get(pad_mode.upper(), pad_mode.lower())
    return ops.MaxPool3D(kernel_size, strides, pad_mode, pad_list if pad_mode == "pad" else 0, None, data_format)


_PULLBACKS: dict[str, tuple[Any, ...]] = {
    "AbsGrad": (ops.Abs, "x dout"),
    "ACosGrad": (ops.ACos, "x dout"),
    "AsinGrad": (ops.Asin, "x dout"),
    "AtanGrad": (ops.Atan, "x dout"),
    "LogitGrad": (ops.Logit, "dout x"),
    "MvlgammaGrad": (ops.Mvlgamma, "dout x"),
    "MaximumGrad": (_pair(ops.maximum), "x y dout", 2),
    "MinimumGrad": (_pair(ops.minimum), "x y dout", 2),
    # Activations.
    "FastGeLUGrad": (ops.FastGeLU, "dout x"),
    "GeLUGrad": (ops.GeLU, "dout x _"),
    "GluGrad": (ops.GLU, "dout x"),
    "HShrinkGrad": (ops.HShrink, "dout x"),
    "HSigmoidGrad": (ops.HSigmoid, "dout x"),
    "HSwishGrad": (ops.HSwish, "dout x"),
    "PReLUGrad": (ops.PReLU, "dout x weight", 2),
    "ReLU6Grad": (ops.ReLU6, "dout x"),
    "ReluGrad": (ops.ReLU, "dout x"),
    "SiLUGrad": (lambda: ops.silu, "dout x"),
    "SoftplusGrad": (ops.Softplus, "dout x"),
    "SoftShrinkGrad": (ops.SoftShrink, "dout x"),
    # Losses.
    "BinaryCrossEntropyGrad": (ops.BinaryCrossEntropy, "x label dout weight"),
    "KLDivLossGrad": (ops.KLDivLoss, "dout x label"),
    "MultilabelMarginLossGrad": (ops.MultilabelMarginLoss, "dout x label _"),
    "MultiMarginLossGrad": (ops.MultiMarginLoss, "dout x label weight"),
    "NLLLossGrad": (ops.NLLLoss, "x dout label weight _"),
    "SigmoidCrossEntropyWithLogitsGrad": (ops.SigmoidCrossEntropyWithLogits, "x label dout"),
    "SmoothL1LossGrad": (ops.SmoothL1Loss, "x label dout"),
    "SoftMarginLossGrad": (ops.SoftMarginLoss, "x label dout"),
    # Windows and images.
    "AvgPoolGrad": (ops.AvgPool, "x _ dout"),
    "AvgPool3DGrad": (_average_3d, "shape dout"),
    "Dilation2DBackpropInput": (ops.Dilation2D, "x filter dout"),
    "GridSampler2DGrad": (ops.GridSampler2D, "dout x grid", 2),
    "GridSampler3DGrad": (ops.GridSampler3D, "dout x grid", 2),
    "MaxPoolGrad": (ops.MaxPool, "x _ dout"),
    "MaxPool3DGrad": (_max_3d, "x _ dout"),
    "MaxPoolGradWithArgmax": (ops.MaxPoolWithArgmax, "x dout _"),
    "MaxPoolGradWithArgmaxV2": (ops.MaxPoolWithArgmaxV2, "x dout _"),
    "MaxPool3DGradWithArgmax": (ops.MaxPool3DWithArgmax, "x dout _"),
    "MaxUnpool2DGrad": (ops.MaxUnpool2D, "x dout argmax"),
    "MaxUnpool3DGrad": (ops.MaxUnpool3D, "x dout argmax"),
    # The rest.
    "CdistGrad": (ops.Cdist, "dout x y _"),
    "L2NormalizeGrad": (ops.L2Normalize, "x _ dout"),
    "LRNGrad": (ops.LRN, "dout x _"),
    "MaskedSelectGrad": (ops.MaskedSelect, "x mask dout"),
    "PdistGrad": (ops.Pdist, "dout x _"),
    "SliceGrad": (ops.Slice, "dout x begin size"),
    "StridedSliceGrad": (ops.StridedSlice, "dout shape begin end strides"),
    "TraceGrad": (ops.Trace, "dout shape"),
}

_FROM_RESULTS: dict[str, Function] = {
    "AcoshGrad": lambda y, dout: dout / ops.sinh(y),
    "AsinhGrad": lambda y, dout: dout / ops.cosh(y),
    "EluGrad": lambda dout, y: dout * (ops.minimum(y, ops.zeros_like(y)) + 1),
    "InvGrad": lambda y, dout: -dout * y * y,
    "ReciprocalGrad": lambda y, dout: -dout * y * y,
    "RsqrtGrad": lambda y, dout: -0.5 * dout * y * y * y,
    "SigmoidGrad": lambda y, dout: dout * y * (1 - y),
    "SqrtGrad": lambda y, dout: dout / (2 * y),
    "TanhGrad": lambda y, dout: dout * (1 - y * y),
    "FlattenGrad": ops.reshape,
}
"""These get the operator's result, and not its input."""


def _without_settings(formula: Function) -> Function:
    return lambda: formula


def _log_softmax(axis: int = -1) -> Function:
    return lambda y, dout: dout - ops.exp(y) * dout.sum(axis, keepdims=True)


def _dropout(keep_prob: float = 0.5) -> Function:
    checks.real("keep_prob", keep_prob, 0, 1, "(]")
    return lambda dout, mask: dout * mask.astype(dout.dtype) / keep_prob


def _bias_add(data_format: str = "NCHW") -> Function:
    forward, axis = ops.BiasAdd(data_format), -1 if data_format == "NHWC" else 1
    return lambda dout: _pull_linear(lambda bias: forward(ops.zeros_like(dout), bias), dout, dout.shape[axis])


def _batch_norm(is_training: bool = False, epsilon: float = 1e-5, data_format: str = "NCHW") -> Function:
    forward: Function = ops.BatchNorm(is_training, epsilon, data_format=data_format)

    def call(dout: Tensor, x: Tensor, scale: Tensor, mean: Tensor, variance: Tensor, reserve: Any = None) -> Any:
        return _pull(lambda *xs: forward(*xs, mean.copy(), variance.copy()), dout, x, scale, ops.zeros_like(scale))

    return call


def _layer_norm(begin_norm_axis: int = 1, begin_params_axis: int = 1) -> Function:
    forward = ops.LayerNorm(begin_norm_axis, begin_params_axis, 1e-12)  # the epsilon of MindSpore's kernel
    return lambda x, dout, variance, mean, gamma: _pull(forward, dout, x, gamma, ops.zeros_like(gamma))


def _conv2d_filter(
    out_channel: int,
    kernel_size: Ints,
    pad_mode: str = "valid",
    pad: Ints = 0,
    pad_list: Sequence[int] = (0, 0, 0, 0),
    mode: int = 1,
    stride: Ints = (1, 1),
    dilation: Ints = (1, 1, 1, 1),
    group: int = 1,
    data_format: str = "NCHW",
) -> Function:
    pads = tuple(pad_list) if pad_mode.lower() == "pad" and any(pad_list or ()) else pad
    forward = ops.Conv2D(out_channel, kernel_size, mode, pad_mode, pads, stride, dilation, group, data_format)
    return lambda dout, x, shape: _pull_linear(lambda weight: forward(x, weight), dout, shape)


def _conv3d_filter(
    out_channel: int,
    kernel_size: Ints,
    mode: int = 1,
    pad_mode: str = "valid",
    pad: Ints = 0,
    stride: Ints = 1,
    dilation: Ints = 1,
    group: int = 1,
    data_format: str = "NCDHW",
) -> Function:
    forward = ops.Conv3D(out_channel, kernel_size, mode, pad_mode, pad, stride, dilation, group, data_format)
    return lambda x, dout, shape: _pull_linear(lambda weight: forward(x, weight), dout, shape)


def _dilation_filter(stride: Ints, dilation: Ints, pad_mode: str = "SAME", data_format: str = "NCHW") -> Function:
    forward = ops.Dilation2D(stride, dilation, pad_mode, data_format)
    return lambda x, filter, dout: _pull(lambda filter: forward(x, filter), dout, filter)


def _resize(kind: Function) -> Function:
    """The setup for a resize that takes its size as an operand."""

    def setup(*args: Any, **kwargs: Any) -> Function:
        forward = kind(*args, **kwargs)
        return lambda dout, x: _pull(lambda x: forward(x, dout.shape[2:]), dout, x.astype(dout.dtype))

    setup.__signature__ = inspect.signature(kind)  # type: ignore[attr-defined]
    return setup


def _nearest(align_corners: bool = False) -> Function:
    def call(dout: Tensor, size: Shape) -> Tensor:
        forward = ops.ResizeNearestNeighbor(dout.shape[2:], align_corners)
        return _pull_linear(forward, dout, (*dout.shape[:2], *checks.integers("size", size)))

    return call


def _adaptive_average(kind: Function, rank: int) -> Function:
    return lambda: lambda dout, shape: _pull_linear(kind(dout.shape[-rank:]), dout, shape)


def _adaptive_max(rank: int) -> Function:
    def call(dout: Tensor, x: Tensor, argmax: Tensor) -> Tensor:
        def chosen(x: Tensor) -> Tensor:
            cells, indices = (y.reshape(*y.shape[:-rank], -1) for y in (x, argmax))
            return ops.gather_elements(cells, -1, indices).reshape(argmax.shape)

        return _pull(chosen, dout, x)

    return lambda: call


def _affine_grid(align_corners: bool = False) -> Function:
    forward = ops.AffineGrid(align_corners)

    def call(dout: Tensor, size: Shape) -> Tensor:
        batch, *_, rank = dout.shape
        return _pull_linear(lambda theta: forward(theta, checks.integers("size", size)), dout, (batch, rank, rank + 1))

    return call


def _roi_align(pooled_height: int, pooled_width: int, spatial_scale: float, sample_num: int = 2) -> Function:
    forward = ops.ROIAlign(pooled_height, pooled_width, spatial_scale, sample_num)
    return lambda dout, rois, shape: _pull_linear(lambda x: forward(x, rois), dout, shape)


def _mirror_pad(mode: str = "REFLECT") -> Function:
    forward = ops.MirrorPad(mode)

    def call(dout: Tensor, paddings: Tensor) -> Tensor:
        shape = [size - sum(ends) for size, ends in zip(dout.shape, paddings.tolist(), strict=True)]
        return _pull_linear(lambda x: forward(x, paddings), dout, shape)

    return call


def _gather_elements(dim: int = 0, shape: Any = None) -> Function:
    return lambda index, dout: _pull_linear(lambda x: ops.gather_elements(x, dim, index), dout, shape)


def _einsum(equation: str) -> Function:
    forward = ops.Einsum(equation)
    return lambda inputs, dout: tuple(tree.leaves(_pull(lambda *xs: forward(xs), dout, *inputs), TensorBase))


_SETUPS: dict[str, Function] = {
    **{name: _through(*row) for name, row in _PULLBACKS.items()},
    **{name: _without_settings(formula) for name, formula in _FROM_RESULTS.items()},
    "AdaptiveAvgPool2DGrad": _adaptive_average(ops.AdaptiveAvgPool2D, 2),
    "AdaptiveAvgPool3DGrad": _adaptive_average(ops.AdaptiveAvgPool3D, 3),
    "AdaptiveMaxPool2DGrad": _adaptive_max(2),
    "AdaptiveMaxPool3DGrad": _adaptive_max(3),
    "AffineGridGrad": _affine_grid,
    "BatchNormGrad": _batch_norm,
    "BiasAddGrad": _bias_add,
    "Conv2DBackpropFilter": _conv2d_filter,
    "Conv3DBackpropFilter": _conv3d_filter,
    "Dilation2DBackpropFilter": _dilation_filter,
    "DropoutGrad": _dropout,
    "EinsumGrad": _einsum,
    "GatherDGrad": _gather_elements,
    "LayerNormGrad": _layer_norm,
    "LogSoftmaxGrad": _log_softmax,
    "MirrorPadGrad": _mirror_pad,
    "ResizeBicubicGrad": _resize(ops.ResizeBicubic),
    "ResizeBilinearGrad": _resize(ops.ResizeBilinearV2),
    "ResizeLinear1DGrad": _resize(ops.ResizeLinear1D),
    "ResizeNearestNeighborGrad": _nearest,
    "ROIAlignGrad": _roi_align,
}

CLASSES = {
    name: _define(name, setup, f"The gradient of `{name.replace('Grad', '').partition('Backprop')[0]}`.")
    for name, setup in _SETUPS.items()
}
