"""Where MindSpore releases give one call different meanings.

Each difference is a field of `Release`. No other module compares versions.
"""

import contextlib
import dataclasses
import os
import warnings
from collections.abc import Iterator

import torch

from ms_compat._core.state import settings, state


@dataclasses.dataclass(frozen=True)
class Release:
    version: str

    # Types.
    integer_division_truncates: bool
    """`7 / 2` on integer tensors is 3."""
    zero_dim_operands_are_weak: bool
    """In `*` and `/`, a 0-D tensor does not widen another tensor of its own kind."""
    integer_reductions_widen: bool
    """`sum` and `prod` of integers give int64."""
    extremum_index_dtype: torch.dtype
    """The type of the indices that come with a maximum or a minimum."""
    arange_keeps_tensor_types: bool
    """A tensor given to `arange` brings its type. Otherwise it counts as a Python number."""
    clamp_promotes: bool
    """`clamp` promotes its arguments and has slope 1 at a bound. Otherwise it is `clip_by_value`."""
    inner_keeps_input_type: bool
    """`inner` with a scalar tensor has the type of its first operand. Otherwise it promotes."""
    checkpoint_suffix_needs_dot: bool
    """`save_checkpoint` adds ".ckpt" to a name that ends in "ckpt" with no dot before it."""
    bce_labels_get_gradients: bool
    """The labels of `binary_cross_entropy` get their gradient. Otherwise they get zeros."""
    bce_with_logits_follows_target: bool
    """`binary_cross_entropy_with_logits` gives the type of the target. Otherwise that of the logits."""
    cumprod_casts_first: bool
    """`cumprod` casts its input to `dtype`, and integers to int64. Otherwise it casts the result."""
    run_index_dtype: torch.dtype
    """The type of the indices and counts from `unique_consecutive`."""
    histogram_counts_are_floats: bool
    """`histc` of floats gives floats. Otherwise it gives int32."""
    index_add_method_writes: bool
    """`x.index_add(dim, index, source)` changes `x`, as `ops.index_add` does."""
    seeded_primitives_restart: bool
    """A random Primitive with a seed gives the same numbers on every call. Otherwise its stream goes on."""
    bernoulli_method_reads_tensor: bool
    """`x.bernoulli()` takes `x` as the probabilities. Otherwise they are 0.5."""
    eps_is_machine_epsilon: bool
    """`Eps` is the gap between 1 and the next number. Otherwise it is 2**-14 for float16 and 2**-16 for float32."""
    is_close_equates_nans: bool
    """The Primitive `IsClose` has `equal_nan` on by default."""
    nearest_resize_format: str
    """The layout that `ResizeNearestNeighborV2` expects unless it is told."""
    tanhshrink_integer_dtype: torch.dtype
    """The type in which `tanhshrink` computes on integers."""
    output_padding_needs_no_bias: bool
    """`Conv2dTranspose` drops its `output_padding` if it has a bias."""
    group_norm_promotes: bool
    """`GroupNorm` gives the wider of its input's type and its Parameters'. Otherwise its input's."""
    correlate_keeps_64_bits: bool
    """`numpy.correlate` of int64 or float64 is float64. Otherwise it is float32."""
    transformer_calls_dense_linear: bool
    """The feed-forward layers of a Transformer are `linear1` and `linear2`. Otherwise `dense1` and `dense2`."""
    transformer_rebuilds_layers: bool
    """A Transformer stack takes only the settings of the layer that it is given. Otherwise it copies that layer."""
    auto_amp_level_follows_the_device: bool
    """The level "auto" is O2 on a GPU and O3 on Ascend. Otherwise it is chosen operator by operator."""
    adagrad_da_returns_accumulators: bool
    """`ApplyAdagradDA` returns its two accumulators too. Otherwise it returns only the weights."""
    matmul_converts_mixed_types: bool
    """`matmul` computes operands of different types and ranks in float32. Otherwise it raises."""
    where_casts_numbers: bool
    """A number given to `ops.where` takes the type of the other choice. Otherwise the two promote."""
    batch_info_counts_repeats: bool
    """`BatchInfo.get_epoch_num` counts each pass of a later `repeat` as an epoch."""
    one_pillow_step_decides_compose: bool
    """A Compose that is called directly passes PIL images along if any step needs Pillow. Otherwise only if none needs
    arrays."""
    histograms_add_channel_axis: bool
    """Equalize and AutoContrast turn an array of [H, W] into [H, W, 1]."""
    pillow_gamma_rounds: bool
    """AdjustGamma rounds the levels of a PIL image. Otherwise it truncates them."""
    rewrite_single_assignment: bool
    """`rewrite` assigns each variable once, rewires on `replace` and has no ControlFlow nodes. Otherwise names stay."""
    record_writers_return_status: bool
    """The methods of `FileWriter` and the converters return `SUCCESS`. Otherwise they return None."""
    record_writers_cast_arrays: bool
    """`FileWriter` casts an array to the schema's type. Otherwise it leaves the row out."""
    record_bytes_are_uint8: bool
    """A MindRecord's bytes are a uint8 vector in a pipeline. Otherwise they are one string of bytes."""
    record_shards_are_blocks: bool
    """A shard of a `MindDataset` is a run of consecutive rows. Otherwise it is every n-th row."""
    example_bytes_are_padded: bool
    """`TFRecordDataset` pads strings with spaces to one length under a schema too. Otherwise it joins them there."""

    # Tensor methods.
    sum_method_restores_type: bool
    """Under `to_float`, `x.sum()` casts its result back to the type of `x`. Otherwise it has the Cell's type."""
    max_returns_indices: bool
    """`x.max(1)` gives values and indices."""
    argmax_method_flattens: bool
    """`x.argmax()` looks at the whole tensor. Otherwise it goes along the last axis."""
    transpose_swaps: bool
    """`x.transpose(a, b)` swaps two axes. Otherwise the arguments are a whole permutation."""
    repeat_tiles: bool
    """`x.repeat(2)` repeats the tensor. Otherwise it repeats each element."""
    squeeze_skips_long_axes: bool
    """Squeezing an axis whose length is not 1 does nothing. Otherwise it raises."""
    item_returns_number: bool
    """`x.item()` gives a Python number. Otherwise it gives a tensor."""
    gather_zero_fills: bool
    """An index past the end gathers zeros. Otherwise it raises."""

    # Aliasing.
    views_share_writes: bool
    """A write is seen by every view of the tensor."""
    augmented_assignment_writes: bool
    """`a += b` changes the tensor. Otherwise it rebinds the name."""
    graphs_change_member_containers: bool
    """In a graph, `extend`, `insert` and `reverse` change a list that is an attribute, and code outside sees an item
    that is stored in such a dict."""
    graphs_compile_plain_methods: bool
    """A graph compiles the methods of any class. Otherwise only those of a Cell or a `jit_class`."""
    constexpr_uses_share_results: bool
    """Two uses of a `constexpr` with the same arguments in one graph make one call."""

    # Gradients.
    graphs_merge_ready_made_gradients: bool
    """A gradient function that was made outside a graph shares a forward pass inside it too."""
    keeps_several_forward_passes: bool
    """Eager gradients reuse the forward pass of any Cell with `set_grad()`. Otherwise only the very last such pass is
    kept, and `value_and_grad` does not reuse it."""
    frozen_weights_get_gradients: bool
    """A weight that is asked for gets its gradient even if `requires_grad` is False. Otherwise it gets zeros."""
    assign_add_passes_gradients: bool
    """The result of `assign_add` or `assign_sub` has the gradients of a sum or a difference. Otherwise it has none."""
    cell_hooks_run: bool
    """The hooks of a Cell are called."""
    hooks_take_the_cell: bool
    """A Cell's hook gets the Cell, and a backward hook then the gradients of the inputs. Otherwise it gets a string
    that names the Cell, and a backward hook then the gradients of the outputs."""
    backward_hooks_span_forward_hooks: bool
    """A backward hook sees a Cell and its forward hooks as one. Otherwise it sees `construct` alone."""

    # Parameters, layers and optimizers.
    set_data_converts: bool
    """`set_data` accepts another shape, or a wider type."""
    numbers_unnamed_parameters: bool
    """An unnamed Parameter is `Parameter#7`. Otherwise it is `Parameter`."""
    fan_in_initialization: bool
    """Dense and convolution layers start uniform within 1/sqrt(fan_in). Otherwise normal, with zero bias."""
    unbiased_moving_variance: bool
    """Batch normalization tracks the unbiased variance."""
    cell_has_state_dict: bool
    """A Cell has torch's methods for state, such as `state_dict` and `to`, which then hide those of a user's mixin."""
    angle_bracket_repr: bool
    """A Cell prints as `ReLU<>`. Otherwise as `ReLU()`."""
    sgd_decays_everything: bool
    """SGD decays `gamma` and `beta` too, after it has centralized and unscaled the gradient."""
    counts_every_step: bool
    """`global_step` always advances. Otherwise it does so only under a schedule, in `get_lr`."""
    rate_is_zero_past_the_end: bool
    """When a list of learning rates runs out, the rate is 0. Otherwise the step raises."""

    # Files.
    scalar_dims_in_checkpoints: tuple[int, ...]
    """The shape that a `.ckpt` file gives a scalar. Each release reads both forms."""

    # What only 1.x does.
    starts_in_graph_mode: bool = False
    """The mode is GRAPH_MODE until `set_context` says otherwise."""
    sinks_by_default: bool = False
    """`Model.train`, `fit` and `eval` have `dataset_sink_mode` on by default."""
    loading_returns_one_list: bool = False
    """`load_param_into_net` returns only the names that got no value."""
    dropout_returns_mask: bool = False
    """`ops.dropout`, `dropout2d` and `dropout3d` return the mask too."""
    bce_loss_keeps_elements: bool = False
    """`nn.BCELoss` has no reduction by default. Otherwise it takes the mean."""
    extremum_index_comes_first: bool = False
    """`ops.max`, `ops.min` and `x.argmax_with_value` return the indices first, and default to axis 0."""
    argmax_defaults_to_last_axis: bool = False
    """`ops.argmax` and `ops.argmin` default to the last axis. Otherwise they flatten."""
    argmax_gives_int32: bool = False
    """`argmax` gives int32. Otherwise int64."""
    arange_gives_int32: bool = False
    """`ops.arange` of integers gives int32. Otherwise int64."""
    std_returns_mean: bool = False
    """`ops.std` returns the mean too, and divides by N - 1 by default."""
    split_takes_count: bool = False
    """`split` takes an axis and a number of pieces. Otherwise a length and an axis."""
    norm_takes_axis_first: bool = False
    """`norm` takes an axis and then an order, and is always a norm of vectors."""
    median_takes_global_flag: bool = False
    """`median` takes `global_median` first, and defaults to axis 0."""
    interpolate_takes_roi: bool = False
    """`ops.interpolate` takes `roi`, `scales` and `sizes`, and aligns the corners by default."""
    vjp_takes_cotangent: bool = False
    """`ops.vjp` takes the cotangent and returns gradients. Otherwise it returns a function."""
    flatten_makes_columns: bool = False
    """`ops.flatten` and `nn.Flatten` turn a vector into a column."""
    adaptive_max_pool_omits_indices: bool = False
    """The Primitive `AdaptiveMaxPool2D` returns the indices only if it is asked to."""
    transposed_conv_lacks_output_padding: bool = False
    """The seventh argument of `nn.Conv2dTranspose` is `dilation`. Otherwise it is `output_padding`."""
    padding_pair_is_before_and_after: bool = False
    """An image's `padding=(a, b)` has `a` left and top. Otherwise it has `a` left and right."""
    prelu_clamps_slopes: bool = False
    """`nn.PReLU` takes a negative slope as 0, and in training stores that."""
    shards_ignore_seed: bool = False
    """The shards of a dataset are shuffled alike under every seed."""


_V2_0 = Release(
    version="2.0.0",
    integer_division_truncates=True,
    zero_dim_operands_are_weak=False,
    integer_reductions_widen=False,
    extremum_index_dtype=torch.int32,
    arange_keeps_tensor_types=True,
    clamp_promotes=False,
    inner_keeps_input_type=True,
    checkpoint_suffix_needs_dot=True,
    bce_labels_get_gradients=False,
    bce_with_logits_follows_target=False,
    cumprod_casts_first=False,
    run_index_dtype=torch.int32,
    histogram_counts_are_floats=False,
    index_add_method_writes=True,
    seeded_primitives_restart=True,
    bernoulli_method_reads_tensor=False,
    eps_is_machine_epsilon=False,
    is_close_equates_nans=True,
    nearest_resize_format="NHWC",
    tanhshrink_integer_dtype=torch.float64,
    output_padding_needs_no_bias=True,
    group_norm_promotes=True,
    correlate_keeps_64_bits=False,
    transformer_calls_dense_linear=True,
    transformer_rebuilds_layers=False,
    auto_amp_level_follows_the_device=True,
    adagrad_da_returns_accumulators=True,
    matmul_converts_mixed_types=True,
    where_casts_numbers=True,
    batch_info_counts_repeats=True,
    one_pillow_step_decides_compose=False,
    histograms_add_channel_axis=True,
    pillow_gamma_rounds=True,
    rewrite_single_assignment=True,
    record_writers_return_status=True,
    record_writers_cast_arrays=True,
    record_bytes_are_uint8=True,
    record_shards_are_blocks=True,
    example_bytes_are_padded=True,
    sum_method_restores_type=True,
    max_returns_indices=False,
    argmax_method_flattens=True,
    transpose_swaps=False,
    repeat_tiles=False,
    squeeze_skips_long_axes=False,
    item_returns_number=False,
    gather_zero_fills=True,
    views_share_writes=False,
    augmented_assignment_writes=False,
    graphs_change_member_containers=False,
    graphs_compile_plain_methods=False,
    constexpr_uses_share_results=True,
    graphs_merge_ready_made_gradients=False,
    keeps_several_forward_passes=False,
    frozen_weights_get_gradients=False,
    assign_add_passes_gradients=False,
    cell_hooks_run=True,
    hooks_take_the_cell=False,
    backward_hooks_span_forward_hooks=False,
    set_data_converts=False,
    numbers_unnamed_parameters=False,
    fan_in_initialization=False,
    unbiased_moving_variance=False,
    cell_has_state_dict=False,
    angle_bracket_repr=True,
    sgd_decays_everything=True,
    counts_every_step=False,
    rate_is_zero_past_the_end=True,
    scalar_dims_in_checkpoints=(0,),
)

_V2_10 = Release(
    version="2.10.0",
    integer_division_truncates=False,
    zero_dim_operands_are_weak=True,
    integer_reductions_widen=True,
    extremum_index_dtype=torch.int64,
    arange_keeps_tensor_types=False,
    clamp_promotes=True,
    inner_keeps_input_type=False,
    checkpoint_suffix_needs_dot=False,
    bce_labels_get_gradients=True,
    bce_with_logits_follows_target=True,
    cumprod_casts_first=True,
    run_index_dtype=torch.int64,
    histogram_counts_are_floats=True,
    index_add_method_writes=False,
    seeded_primitives_restart=False,
    bernoulli_method_reads_tensor=True,
    eps_is_machine_epsilon=True,
    is_close_equates_nans=False,
    nearest_resize_format="NCHW",
    tanhshrink_integer_dtype=torch.float32,
    output_padding_needs_no_bias=False,
    group_norm_promotes=False,
    correlate_keeps_64_bits=True,
    transformer_calls_dense_linear=False,
    transformer_rebuilds_layers=True,
    auto_amp_level_follows_the_device=False,
    adagrad_da_returns_accumulators=False,
    matmul_converts_mixed_types=False,
    where_casts_numbers=False,
    batch_info_counts_repeats=False,
    one_pillow_step_decides_compose=True,
    histograms_add_channel_axis=False,
    pillow_gamma_rounds=False,
    rewrite_single_assignment=False,
    record_writers_return_status=False,
    record_writers_cast_arrays=False,
    record_bytes_are_uint8=False,
    record_shards_are_blocks=False,
    example_bytes_are_padded=False,
    sum_method_restores_type=False,
    max_returns_indices=True,
    argmax_method_flattens=True,
    transpose_swaps=True,
    repeat_tiles=True,
    squeeze_skips_long_axes=True,
    item_returns_number=True,
    gather_zero_fills=False,
    views_share_writes=True,
    augmented_assignment_writes=False,
    graphs_change_member_containers=True,
    graphs_compile_plain_methods=True,
    constexpr_uses_share_results=False,
    graphs_merge_ready_made_gradients=True,
    keeps_several_forward_passes=True,
    frozen_weights_get_gradients=False,
    assign_add_passes_gradients=True,
    cell_hooks_run=True,
    hooks_take_the_cell=True,
    backward_hooks_span_forward_hooks=True,
    set_data_converts=True,
    numbers_unnamed_parameters=True,
    fan_in_initialization=True,
    unbiased_moving_variance=True,
    cell_has_state_dict=True,
    angle_bracket_repr=False,
    sgd_decays_everything=False,
    counts_every_step=True,
    rate_is_zero_past_the_end=False,
    scalar_dims_in_checkpoints=(),
)

_V2_0_IN_GRAPH = dataclasses.replace(_V2_0, frozen_weights_get_gradients=True, cell_hooks_run=False)

_V2_10_IN_GRAPH = dataclasses.replace(
    _V2_10,
    max_returns_indices=False,
    argmax_method_flattens=False,
    transpose_swaps=False,
    views_share_writes=False,
    augmented_assignment_writes=True,
    frozen_weights_get_gradients=True,
)

_V1_10 = dataclasses.replace(
    _V2_0,
    version="1.10.0",
    frozen_weights_get_gradients=True,
    starts_in_graph_mode=True,
    sinks_by_default=True,
    loading_returns_one_list=True,
    dropout_returns_mask=True,
    bce_loss_keeps_elements=True,
    extremum_index_comes_first=True,
    argmax_defaults_to_last_axis=True,
    argmax_gives_int32=True,
    arange_gives_int32=True,
    std_returns_mean=True,
    split_takes_count=True,
    norm_takes_axis_first=True,
    median_takes_global_flag=True,
    interpolate_takes_roi=True,
    vjp_takes_cotangent=True,
    flatten_makes_columns=True,
    adaptive_max_pool_omits_indices=True,
    transposed_conv_lacks_output_padding=True,
    padding_pair_is_before_and_after=True,
    prelu_clamps_slopes=True,
    shards_ignore_seed=True,
)

_V1_10_IN_GRAPH = dataclasses.replace(_V1_10, cell_hooks_run=False)

RELEASES = {"2.10": (_V2_10, _V2_10_IN_GRAPH), "2.0": (_V2_0, _V2_0_IN_GRAPH), "1.10": (_V1_10, _V1_10_IN_GRAPH)}
"""Each release's meanings in eager code and in a graph."""

DEFAULT = "2.10"


def _look_up(name: str, origin: str) -> tuple[Release, Release]:
    for key, meanings in RELEASES.items():
        if name in (key, meanings[0].version):
            return meanings
    raise ValueError(f"{origin} must be one of the strings {list(RELEASES)}, but got {name!r}.")


_chosen = os.environ.get("MS_COMPAT_API") or None
_advised = False
_eager, _in_graph = _look_up(_chosen or DEFAULT, "MS_COMPAT_API")
settings.graph_mode = _eager.starts_in_graph_mode


def set_api(release: str) -> None:
    """Follow MindSpore `release`, "2.10", "2.0" or "1.10", wherever releases disagree."""
    global _chosen, _eager, _in_graph
    _eager, _in_graph = _look_up(release, "For 'set_api', 'release'")
    _chosen = release
    if not settings.mode_was_set:
        settings.graph_mode = _eager.starts_in_graph_mode


@contextlib.contextmanager
def restored() -> Iterator[None]:
    """Undo any choice of a release or a mode that is made within."""
    global _chosen, _eager, _in_graph
    before = _chosen, _eager, _in_graph, settings.graph_mode, settings.mode_was_set
    try:
        yield
    finally:
        _chosen, _eager, _in_graph, settings.graph_mode, settings.mode_was_set = before


def note_removed(name: str, last_in: str = "2.0", depth: int = 1) -> None:
    """Say once that a program which uses `name` was written for an older release, unless it has chosen one.

    `depth` counts our own frames between the program and this call.
    """
    global _advised
    if _chosen is None and not _advised:
        _advised = True
        advice = f"MindSpore {DEFAULT} has no {name!r}, so this program may expect older meanings."
        warnings.warn(f"{advice} Try --api {last_in}.", stacklevel=2 + depth)


def current() -> Release:
    """The meanings in force at this point of the program."""
    return _in_graph if state.graph else _eager
