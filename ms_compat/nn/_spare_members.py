"""The members of MindSpore's classes that ours have no use for. Users' subclasses compute with them.

Each is made when it is first read. A fixed one would change MindSpore's result, so here a change of it is refused.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ms_compat._core import device, parallel
from ms_compat._core.dtypes import float32
from ms_compat.autodiff import GradOperation
from ms_compat.common.tensor import Tensor
from ms_compat.nn import layer, loss, optim, wrap
from ms_compat.nn import learning_rate_schedule as schedules
from ms_compat.nn._operators import add_fixed, add_spare
from ms_compat.nn.cell import Cell
from ms_compat.nn.layer import adaptive_pooling, conv, normalization, padding, rnns
from ms_compat.nn.optim._batch import Stepping
from ms_compat.ops import primitives as P


def _of(kind: type, *args: Any, **kwargs: Any) -> Callable[[Cell], Any]:
    return lambda cell: kind(*args, **kwargs)


_KEEPING_MEAN, _KEEPING_SUM = _of(P.ReduceMean, keep_dims=True), _of(P.ReduceSum, keep_dims=True)
_ROW: dict[str, Any] = {"expand": P.ExpandDims, "squeeze": _of(P.Squeeze, 2)}

# Activations, and the layers that rearrange or reduce.
add_fixed(layer.GELU, gelu=P.GeLU)
add_fixed(layer.GLU, sigmoid=P.Sigmoid, spilt=lambda cell: P.Split(cell.dim, 2))
add_spare(layer.LeakyReLU, greater_equal=P.GreaterEqual, mul=P.Mul)
add_fixed(layer.LeakyReLU, select_op=lambda cell: P.Minimum() if cell.alpha > 1 else P.Maximum())
add_fixed(layer.LogSigmoid, add=P.Add, exp=P.Exp, log=P.Log, mul=P.Mul, rec=P.Reciprocal)
add_fixed(layer.RReLU, sign=P.Sign)
add_spare(layer.Softmax2d, layer.BatchNorm3d, layer.ChannelShuffle, layer.Unflatten, conv._Conv, shape=P.Shape)
add_fixed(layer.BatchNorm3d, layer.ChannelShuffle, layer.TimeDistributed, layer.Unflatten, reshape=P.Reshape)
add_fixed(layer.ChannelShuffle, layer.TimeDistributed, transpose=P.Transpose)
add_fixed(layer.CentralCrop, slice=P.Slice)
add_spare(layer.Tril, layer.Triu, layer.MatrixDiag, layer.MatrixDiagPart, layer.MatrixSetDiag, dtype=P.DType)
add_fixed(layer.Tril, layer.Triu, mul=P.Mul)
add_spare(layer.Roll, shape_op=P.Shape)
add_spare(padding._ReflectionPadNd, padding._ReplicationPadNd, name=lambda cell: cell.cls_name)
add_fixed(padding._ReplicationPadNd, padv3=_of(P.PadV3, "edge"))
add_fixed(layer.L1Regularizer, abs=P.Abs, reduce_sum=P.ReduceSum)
add_fixed(
    layer.Moments, reduce_mean=_KEEPING_MEAN, square_diff=P.SquaredDifference, squeeze=lambda cell: P.Squeeze(cell.axis)
)
add_fixed(layer.Norm, reduce_sum=_KEEPING_SUM, sqrt=P.Sqrt, squeeze=lambda cell: P.Squeeze(cell.axis))
add_fixed(layer.ReduceLogSumExp, exp=P.Exp, log=P.Log, max=P.ReduceMax, sum=lambda cell: P.ReduceSum(cell.keep_dims))
add_fixed(layer.SSIM, layer.MSSSIM, concat=_of(P.Concat, 1), reduce_mean=P.ReduceMean)
add_fixed(layer.MSSSIM, pow=P.Pow, prod=P.ReduceProd, stack=_of(P.Stack, -1))

# Products and convolutions.
add_fixed(layer.BiDense, bias_add=P.BiasAdd, matmul=P.MatMul)
add_spare(layer.BiDense, in_channels=lambda cell: cell.in1_channels)
add_spare(layer.MatMul, expand_op=P.ExpandDims, reduce_sum_op=P.ReduceSum, shape_op=P.Shape)
add_spare(layer.MatMul, squeeze_left_op=_of(P.Squeeze, -2), squeeze_right_op=_of(P.Squeeze, -1))
add_spare(layer.Conv3d, concat=_of(P.Concat, 1))
add_spare(layer.Conv3d, split_0=lambda cell: P.Split(0, cell.group), split_1=lambda cell: P.Split(1, cell.group))
add_fixed(
    layer.Conv1dTranspose,
    layer.Conv2dTranspose,
    **{f"is_{mode}": lambda cell, mode=mode: cell.pad_mode == mode for mode in ("pad", "same", "valid")},
)
add_fixed(
    layer.Conv2dTranspose,
    **{
        f"padding_{side}": lambda cell, i=i: cell.padding if isinstance(cell.padding, int) else cell.padding[i]
        for i, side in enumerate(("top", "bottom", "left", "right"))
    },
)

# Pooling.
add_spare(adaptive_pooling._AdaptivePool1d, dtype=P.DType, shape=P.Shape)
add_fixed(adaptive_pooling._AdaptivePool1d, layer.AvgPool1d, layer.MaxPool1d, **_ROW)
add_spare(layer.AvgPool1d, layer.MaxPool1d, reduce_mean=_KEEPING_MEAN, shape=P.Shape)
add_fixed(layer.AvgPool1d, slice=P.Slice, is_expand_3d=lambda cell: cell._axes == 3)
add_fixed(layer.AvgPool2d, is_expand=lambda cell: cell._axes == 3)
add_fixed(layer.MaxPool1d, layer.MaxPool2d, use_pad=lambda cell: cell._axes == 3)
add_fixed(layer.MaxPool3d, only_pad=lambda cell: cell.return_indices or max(cell._pool.dilation) > 1)
add_fixed(layer.AdaptiveMaxPool2d, adaptive_max_pool2d=lambda cell: P.AdaptiveMaxPool2D(cell.output_size))
add_fixed(layer.AdaptiveMaxPool3d, adaptive_max_pool3d=P.AdaptiveMaxPool3D)

# Normalization.
add_spare(normalization._PerChannel, layer.GroupNorm, shape=P.Shape)
add_spare(
    normalization._BatchNorm,
    **dict.fromkeys(("assign_sub_mean", "assign_sub_var"), P.AssignSub),
    **dict.fromkeys(("mul_mean", "mul_var"), P.Mul),
    **dict.fromkeys(("sub_mean", "sub_var"), P.Sub),
    dtype=P.DType,
    parallel_mode=lambda cell: parallel.get_auto_parallel_context("parallel_mode"),
)
add_spare(
    normalization._BatchNorm,
    layer.GroupNorm,
    reduce_mean=_KEEPING_MEAN,
    reshape=P.Reshape,
    sqrt=P.Sqrt,
    square=P.Square,
)
add_spare(layer.GroupNorm, reduce_sum=_KEEPING_SUM)
add_spare(layer.SyncBatchNorm, rank_size=lambda cell: parallel.world_size())

# Tables and sequences.
add_spare(layer.Embedding, concat=P.Concat, expand=P.ExpandDims, get_tensor_shp=P.TensorShape)
add_spare(layer.Embedding, init_tensor=lambda cell: cell.embedding_table.value())
add_spare(layer.EmbeddingLookup, cache_enable=False, forward_unique=False, gather_revert=P.Gather, unique=P.Unique)
add_spare(layer.EmbeddingLookup, reshape=P.Reshape, reshape_first=P.Reshape, shape=P.Shape)
add_fixed(
    layer.EmbeddingLookup,
    embeddinglookup=P.EmbeddingLookup,
    gatherv2=lambda cell: P.SparseGatherV2() if cell.sparse else P.Gather(),
)
add_spare(rnns._RNNBase, reverse=_of(P.ReverseV2, [0]), reverse_sequence=_of(P.ReverseSequence, 0, 1))
add_spare(layer.MultiheadAttention, k_is_v=False, q_is_k=False)

# Losses.
add_fixed(loss.BCELoss, loss.BCEWithLogitsLoss, ones=P.OnesLike)
add_spare(loss.BCELoss, weight_one=lambda cell: cell.weight is None)
add_fixed(loss.BCELoss, binary_cross_entropy=lambda cell: P.BinaryCrossEntropy(cell.reduction))
add_fixed(loss.BCEWithLogitsLoss, bce_with_logits_loss=lambda cell: P.BCEWithLogitsLoss(cell.reduction))
add_fixed(loss.CosineEmbeddingLoss, loss.PoissonNLLLoss, loss.TripletMarginWithDistanceLoss, maximum=P.Maximum)
add_fixed(loss.TripletMarginWithDistanceLoss, minimum=P.Minimum)
add_spare(loss.DiceLoss, loss.MultiClassDiceLoss, reshape=P.Reshape)
add_fixed(loss.DiceLoss, mul=P.Mul, reduce_sum=P.ReduceSum)
add_spare(loss.FocalLoss, loss.RMSELoss, dtype=P.DType)
add_spare(loss.FocalLoss, logsoftmax=_of(layer.LogSoftmax, 1))
add_fixed(loss.FocalLoss, expand_dims=P.ExpandDims, gather_d=P.GatherD, squeeze=_of(P.Squeeze, 1), tile=P.Tile)
add_fixed(loss.MAELoss, abs=P.Abs)
add_spare(loss.MultiMarginLoss, generate_ones=P.Fill)
add_fixed(loss.MultilabelMarginLoss, multilabel_margin_loss=lambda cell: P.MultilabelMarginLoss(cell.reduction))
add_fixed(loss.SoftMarginLoss, soft_margin_loss=lambda cell: P.SoftMarginLoss(cell.reduction))
add_spare(loss.SoftmaxCrossEntropyWithLogits, is_cpugpu=True)

# Schedules.
add_fixed(schedules.CosineDecayLR, cos=P.Cos, sin=P.Sin, math_pi=math.pi)
add_fixed(schedules.CosineDecayLR, schedules.PolynomialDecayLR, schedules.WarmUpLR, min=P.Minimum)
add_fixed(schedules.ExponentialDecayLR, schedules.NaturalExpDecayLR, schedules.PolynomialDecayLR, pow=P.Pow)
add_fixed(schedules.NaturalExpDecayLR, math_e=math.e)
add_fixed(schedules.PolynomialDecayLR, ceil=P.Ceil, max=P.Maximum)


# Optimizers. Ours update many Parameters at once, and the Primitives one.
def _adam_kernel(cell: Any) -> Any:
    if cell.use_amsgrad:
        return P.ApplyAdamWithAmsgradV2(cell.use_locking)
    is_offloaded = isinstance(cell, optim.AdamOffload) or getattr(cell, "use_offload", False)
    return (P.AdamNoUpdateParam if is_offloaded else P.Adam)(cell.use_locking, cell.use_nesterov)


def _sparse_adam_kernel(cell: Any) -> Any:
    kind = P.FusedSparseLazyAdam if cell._other_rows == "rest" else P.FusedSparseAdam
    return kind(cell.use_locking, cell.use_nesterov)


def _sgd_kernels(cell: Any) -> tuple[Any, ...]:
    return (P.SGD(cell.dampening, 0.0, cell.nesterov),) * cell.param_length


add_spare(Stepping, wrap.TrainOneStepWithLossScaleCell, enable_tuple_broaden=True)
add_spare(optim.ASGD, assignsub=P.AssignSub, maximum=P.Maximum, pow=P.Pow, squeeze=P.Squeeze)
add_spare(optim.ASGD, lens=lambda cell: cell.param_length)
add_spare(optim.ASGD, optim.Rprop, assign=P.Assign)
add_spare(optim.Rprop, fill=P.FillV2, ones_like=P.OnesLike, select=P.Select, sign=P.Sign)
add_spare(optim.AdaFactor, use_fused_ada_factor=lambda cell: device.target() == "CPU")
add_fixed(
    optim.AdaFactor,
    fused_ada_factor=lambda cell: P.FusedAdaFactor(cell.scale_parameter, cell.use_first_moment, cell.weight_decay_flag),
)
add_fixed(optim.AdaMax, opt=P.ApplyAdaMax)
add_fixed(optim.Adadelta, opt=P.ApplyAdadelta)
add_fixed(optim.Adagrad, opt=lambda cell: P.ApplyAdagrad(cell.update_slots))
add_fixed(optim.Adam, optim.AdamOffload, optim.LazyAdam, opt=_adam_kernel)
add_fixed(optim.Adam, optim.LazyAdam, sparse_opt=_sparse_adam_kernel)
add_spare(optim.AdamOffload, params=lambda cell: cell.parameters)
add_fixed(optim.AdamWeightDecay, fused_opt=P.AdamWeightDecay)
add_spare(optim.AdamWeightDecay, use_fused_opt=True)
add_fixed(
    optim.FTRL, opt=P.ApplyFtrl, sparse_opt=lambda cell: P.SparseApplyFtrl(cell.lr, cell.l1, cell.l2, cell.lr_power)
)
add_fixed(optim.LARS, lars=lambda cell: P.LARSUpdate(cell.epsilon, cell.coefficient, cell.use_clip))
add_fixed(optim.Momentum, opt=lambda cell: P.ApplyMomentum(cell.use_nesterov))
add_fixed(optim.ProximalAdagrad, opt=P.ApplyProximalAdagrad, sparse_opt=P.SparseApplyProximalAdagrad)
add_fixed(optim.RMSProp, opt=lambda cell: P.ApplyCenteredRMSProp() if cell.centered else P.ApplyRMSProp())
add_fixed(optim.SGD, opt=_sgd_kernels)

# Training wrappers.
add_spare(wrap.DynamicLossScaleUpdateCell, const_true=_of(Tensor, True), minimum_loss_scale=_of(Tensor, 1.0, float32))
add_spare(wrap.DynamicLossScaleUpdateCell, logic_and=P.LogicalAnd, logic_not=P.LogicalNot, logic_or=P.LogicalOr)
add_spare(
    wrap.DynamicLossScaleUpdateCell, less_equal=P.LessEqual, max=P.Maximum, reciprocal=P.Reciprocal, select=P.Select
)
add_spare(
    wrap.TrainOneStepCell, grad_no_sens=_of(GradOperation, get_by_list=True), sense_flag=lambda cell: cell.sens != 1
)
add_spare(wrap.WithGradCell, grad=lambda cell: GradOperation(get_by_list=True, sens_param=cell.sens is not None))
