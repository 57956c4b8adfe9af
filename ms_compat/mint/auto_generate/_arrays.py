"""The operators that make, reshape and index tensors."""

from ms_compat import mint, ops
from ms_compat._core import declare
from ms_compat.common.tensor import Tensor
from ms_compat.mint.auto_generate._declaring import Configured, Table
from ms_compat.mint.nn import functional as F


def _sliced(input: Tensor, dim: int, start: int, end: int, step: int) -> Tensor:
    return input[(slice(None),) * range(input.ndim)[dim] + (slice(start, end, step),)]


def _scatter(input: Tensor, dim: int, index: Tensor, src: Tensor | float, reduce: str | int = "none") -> Tensor:
    if reduce in ("none", 0):
        return mint.scatter(input, dim, index, src)
    return mint.clone(input).scatter_(dim, index, src, reduce=_reduction(reduce))


def _reduction(reduce: str | int) -> str:
    """Callers also give the number that MindSpore has for the name."""
    return {1: "add", 2: "multiply"}.get(reduce, str(reduce)) if isinstance(reduce, int) else reduce


def _one_hot(tensor: Tensor, num_classes: int, on_value: Tensor, off_value: Tensor, axis: int = -1) -> Tensor:
    hot = mint.where(F.one_hot(tensor, num_classes).bool(), on_value, off_value)
    return ops.movedim(hot, -1, axis)


TABLE: Table = {
    # Creation
    "Arange": lambda start, end, step, dtype=None: mint.arange(start, end, step, dtype=dtype),
    "Empty": lambda size, dtype=None, device=None, pin_memory=False: mint.empty(
        size, dtype=dtype, device=device, pin_memory=pin_memory
    ),
    "EmptyLike": lambda input, dtype=None, device=None, pin_memory=False: mint.empty_like(
        input, dtype=dtype, device=device, pin_memory=pin_memory
    ),
    "FillScalar": lambda size, fill_value, dtype=None: mint.full(size, fill_value, dtype=dtype),
    "FillTensor": lambda size, fill_value, dtype=None: mint.full(size, fill_value, dtype=dtype),
    "FullLike": lambda input, fill_value, dtype=None: mint.full_like(input, fill_value, dtype=dtype),
    "LinSpaceExt": lambda start, end, steps, dtype=None: mint.linspace(start, end, steps, dtype=dtype),
    "NewEmpty": lambda input, size, dtype=None, device=None: input.new_empty(size, dtype=dtype, device=device),
    "NewFull": lambda input, size, fill_value, dtype=None: input.new_full(size, fill_value, dtype=dtype),
    "NewOnes": lambda input, size, dtype=None: input.new_ones(size, dtype=dtype),
    "NewZeros": lambda input, size, dtype=None: input.new_zeros(size, dtype=dtype),
    "OneHotExt": Configured(_one_hot, "axis"),
    "OnesLikeExt": lambda input, dtype=None: mint.ones_like(input, dtype=dtype),
    "TupleToTensor": lambda input_tuple, dtype=None: Tensor(input_tuple, dtype),
    "ZerosLikeExt": lambda input, dtype=None: mint.zeros_like(input, dtype=dtype),
    # Copies
    "Clone": mint.clone,
    "Contiguous": lambda input: input.contiguous(),
    "Copy": mint.clone,
    "ToDtype": declare.no_effect("non_blocking", "The result is the same either way")(
        lambda input, dtype=None, non_blocking=False, copy=False: (mint.clone(input) if copy else input).to(
            dtype or input.dtype
        )
    ),
    "TypeAs": lambda input, other: input.type_as(other),
    # Shape
    "BroadcastToView": mint.broadcast_to,
    "Chunk": mint.chunk,
    "ChunkView": mint.chunk,
    "ConstantPadND": lambda input, padding, value=0.0: F.pad(input, padding, "constant", value),
    "DiagExt": mint.diag,
    "Diagonal": Configured(
        lambda input, offset=0, dim1=0, dim2=1: ops.diagonal(input, offset, dim1, dim2), "offset dim1 dim2"
    ),
    "DiagonalView": lambda input, offset=0, dim1=0, dim2=1: ops.diagonal(input, offset, dim1, dim2),
    "ExpandAs": lambda input, other: input.expand_as(other),
    "ExpandDimsView": lambda input, dim: mint.unsqueeze(input, dim),
    "FlattenExt": mint.flatten,
    "Narrow": mint.narrow,
    "NarrowView": mint.narrow,
    "PixelShuffle": F.pixel_shuffle,
    **{f"ReflectionPad{n}D": lambda input, padding: F.pad(input, padding, "reflect") for n in (1, 2, 3)},
    **{f"ReplicationPad{n}D": lambda input, padding: F.pad(input, padding, "replicate") for n in (1, 2, 3)},
    "Repeat": lambda input, repeats: mint.tile(input, tuple(repeats)),
    "RepeatInterleaveInt": lambda input, repeats, dim=None, output_size=None: mint.repeat_interleave(
        input, repeats, dim, output_size=output_size
    ),
    "RepeatInterleaveTensor": lambda input, repeats, dim=None, output_size=None: mint.repeat_interleave(
        input, repeats, dim, output_size=output_size
    ),
    "SelectExtView": mint.select,
    "SliceExt": _sliced,
    "SliceExtView": _sliced,
    "SplitTensor": lambda input, split_size, dim=0: mint.split(input, split_size, dim),
    "SplitTensorView": lambda input, split_size, dim=0: mint.split(input, split_size, dim),
    "SplitWithSize": lambda input, split_size, dim=0: mint.split(input, split_size, dim),
    "SplitWithSizeView": lambda input, split_size, dim=0: mint.split(input, split_size, dim),
    "StackExt": Configured(mint.stack, "dim"),
    "TExt": mint.t,
    "TransposeExtView": mint.transpose,
    "TransposeView": lambda input, input_perm: mint.permute(input, input_perm),
    "TrilExt": mint.tril,
    "UnstackExtView": lambda input, dim=0: mint.unbind(input, dim),
    "View": lambda input, shape: input.view(tuple(shape)),
    "ViewAs": lambda input, other: input.view_as(other),
    "ViewDtype": lambda input, dtype: input.view(dtype),
    # Indexing
    "GatherNdExt": lambda input, indices: ops.gather_nd(input, indices),
    "Index": lambda input, indices: input[tuple(indices)],
    "IndexAddExt": mint.index_add,
    "IndexFillScalar": lambda input, dim, index, value: mint.clone(input).index_fill_(dim, index, value),
    "IndexFillTensor": lambda input, dim, index, value: mint.clone(input).index_fill_(dim, index, value),
    "IndexSelect": mint.index_select,
    "InnerNonZero": lambda input: mint.t(mint.nonzero(input)),
    "MaskedFillScalar": lambda input, mask, value: input.masked_fill(mask, value),
    "NonZeroExt": lambda input: mint.nonzero(input, as_tuple=True),
    "Scatter": _scatter,
    "ScatterAddExt": mint.scatter_add,
    "ScatterValue": _scatter,
    "Take": mint.take,
    # Indexing in place
    "InplaceFillDiagonal": lambda input, fill_value, wrap=False: input.fill_diagonal_(fill_value, wrap),
    "InplaceIndexAddExt": lambda input, dim, index, source, alpha=1: input.index_add_(dim, index, source, alpha=alpha),
    "InplaceIndexCopy": lambda input, dim, index, tensor: input.index_copy_(dim, index, tensor),
    "InplaceIndexFillScalar": lambda input, dim, index, value: input.index_fill_(dim, index, value),
    "InplaceIndexFillTensor": lambda input, dim, index, value: input.index_fill_(dim, index, value),
    "InplaceIndexPut": lambda input, indices, values, accumulate=False: input.index_put_(indices, values, accumulate),
    "InplaceMaskedFillScalar": Tensor.masked_fill_,
    "InplaceMaskedFillTensor": Tensor.masked_fill_,
    "InplaceMaskedScatter": lambda input, mask, source: input.masked_scatter_(mask, source),
    "InplacePut": Tensor.put_,
    "InplaceScatterAdd": lambda input, dim, index, src: input.scatter_add_(dim, index, src),
    "InplaceScatterSrc": lambda input, dim, index, src: input.scatter_(dim, index, src),
    "InplaceScatterSrcReduce": lambda input, dim, index, src, reduce: input.scatter_(
        dim, index, src, reduce=_reduction(reduce)
    ),
    "InplaceScatterValue": lambda input, dim, index, value: input.scatter_(dim, index, value),
    "InplaceScatterValueReduce": lambda input, dim, index, value, reduce: input.scatter_(
        dim, index, value, reduce=_reduction(reduce)
    ),
}
