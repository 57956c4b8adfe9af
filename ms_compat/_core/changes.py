"""Each difference in meaning among MindSpore's releases, declared once. No other module compares versions.

A declaration gives the release that brought the change, its subject, and a line for before and for after. Its name
says the new behaviour if it is made with `since`, and the old one with `until`. `docs/releases.md` and the advice of
`check` are made from these.
"""

from typing import Literal

from ms_compat._core import release
from ms_compat._core.release import Change, parse

_Only = Literal["eager", "graph", None]


def since(version: str, subject: str, before: str, after: str, calls: str = "", only: _Only = None) -> Change:
    return Change(parse(version), subject, before, after, True, tuple(calls.split()), only)


def until(version: str, subject: str, before: str, after: str, calls: str = "", only: _Only = None) -> Change:
    return Change(parse(version), subject, before, after, False, tuple(calls.split()), only)


def declared() -> dict[str, Change]:
    return {name: value for name, value in globals().items() if isinstance(value, Change)}


# Types.

integer_division_truncates = until(
    "2.3", "Integers `7 / 2`", "3", "3.5", calls="ops.div ops.Div ops.RealDiv ops.Reciprocal"
)
graphs_truncate_integer_division = until("2.6", "Integers `x / 2` in a graph, where `x` is 7", "3", "3.5", only="graph")
zero_dim_factors_are_weak = since("2.8", "A float16 vector times a float32 scalar tensor", "float32", "float16")
zero_dim_divisors_are_weak = since("2.9", "A float16 vector over a float32 scalar tensor", "float32", "float16")
integer_reductions_widen = since(
    "2.3", "`sum` and `prod` of integers", "their own type", "int64", calls="ops.sum ops.prod"
)
extremum_indices_are_int64 = since(
    "2.3",
    "The indices from `ops.max` and `ops.min`",
    "int32",
    "int64",
    calls="ops.max ops.min ops.ArgMaxWithValue ops.ArgMinWithValue",
)
argmax_gives_int32 = until("2.0", "The indices from `argmax`", "int32", "int64", calls="ops.argmax")
run_indices_are_int64 = since(
    "2.3", "The indices and counts from `unique_consecutive`", "int32", "int64", calls="ops.unique_consecutive"
)
arange_gives_int32 = until("2.0", "`ops.arange` of integers", "int32", "int64", calls="ops.arange")
arange_keeps_float_types = until("2.3", "`ops.arange` of floating tensors", "their type", "float32")
arange_keeps_integer_types = until("2.7", "`ops.arange` of integer tensors", "their type", "int64")
sum_method_restores_type = until("2.2", "`x.sum()` of float32 under `to_float`", "float32", "the Cell's type")
clamp_promotes = since(
    "2.9", "`clamp` with bounds of a wider kind", "casts the bounds", "promotes", calls="ops.clamp ops.clip"
)
clip_by_value_promotes = until(
    "2.0",
    "`ops.clip_by_value`",
    "promotes; the lower bound wins",
    "casts the bounds; the upper one wins",
    calls="ops.clip_by_value",
)
where_casts_numbers = until(
    "2.4", "`ops.where` with a number", "the other choice's type", "promotes", calls="ops.where"
)
inner_keeps_input_type = until(
    "2.1", "`inner` with a scalar tensor", "the first operand's type", "promotes", calls="ops.inner"
)
matmul_converts_mixed_types = until("2.1", "`matmul` of different types and ranks", "float32", "raises")
cumprod_casts_first = since(
    "2.10", "`cumprod`", "casts the result to `dtype`", "casts the input, and integers to int64", calls="ops.cumprod"
)
histogram_counts_are_floats = since("2.4", "`histc` of floats", "int32", "floats", calls="ops.histc")
tanhshrink_of_integers_is_float64 = until(
    "2.3", "`tanhshrink` of integers", "float64", "float32", calls="ops.tanhshrink nn.Tanhshrink"
)
correlate_keeps_64_bits = since(
    "2.3", "`numpy.correlate` of 64-bit types", "float32", "float64", calls="numpy.correlate"
)
bce_with_logits_follows_target = since(
    "2.3",
    "`binary_cross_entropy_with_logits`",
    "the logits' type",
    "the target's type",
    calls="ops.binary_cross_entropy_with_logits",
)
group_norm_promotes = until("2.3", "`GroupNorm`", "the wider type of the input and the weights", "the input's type")

# Operators.

extremum_index_comes_first = until(
    "2.0",
    "`ops.max`, `ops.min`, `x.argmax_with_value`",
    "the index first; axis 0 by default",
    "the value first",
    calls="ops.max ops.min",
)
argmax_defaults_to_last_axis = until(
    "2.0", "`ops.argmax(x)`, `ops.argmin(x)`", "along the last axis", "flattened", calls="ops.argmax ops.argmin"
)
std_returns_mean = until(
    "2.0", "`ops.std(x)`", "divides by N - 1, and gives the mean too", "divides by N", calls="ops.std"
)
split_takes_count = until(
    "2.0", "`split(a, b)`", "axis `a`, into `b` pieces", "length `a`, axis `b`", calls="ops.split"
)
norm_takes_axis_first = until(
    "2.0", "`norm(a, b)`", "axis `a`, vector order `b`", "order `a`, axis `b`", calls="ops.norm"
)
median_takes_global_flag = until(
    "2.0",
    "`median`",
    "`global_median` first; axis 0 by default",
    "the axis first; the last by default",
    calls="ops.median",
)
interpolate_takes_roi = until(
    "2.0",
    "`ops.interpolate`",
    "takes `roi, scales, sizes`, and aligns the corners",
    "takes `size, scale_factor`",
    calls="ops.interpolate",
)
dropout_returns_mask = until(
    "2.0",
    "`ops.dropout`, `dropout2d`, `dropout3d`",
    "give the mask too",
    "give one tensor",
    calls="ops.dropout ops.dropout2d ops.dropout3d",
)
flatten_makes_columns = until(
    "2.0", "`ops.flatten` and `nn.Flatten` of a vector", "a column", "a vector; the layer raises"
)
gather_zero_fills = until("2.2", "`gather` past the end", "zeros", "raises")
adaptive_max_pool_omits_indices = until(
    "2.0", "`ops.AdaptiveMaxPool2D`", "values", "values and indices", calls="ops.AdaptiveMaxPool2D"
)
adagrad_da_returns_accumulators = until(
    "2.3", "`ApplyAdagradDA`", "gives weights and accumulators", "gives weights", calls="ops.ApplyAdagradDA"
)
eps_is_machine_epsilon = since(
    "2.2", "`Eps` of float16 and float32", "`2**-14` and `2**-16`", "the machine epsilon", calls="ops.Eps"
)
is_close_equates_nans = until("2.5", "`IsClose` of two NaNs, by default", "True", "False", calls="ops.IsClose")
nearest_resize_takes_channels_last = until(
    "2.1", "`ResizeNearestNeighborV2`, by default", "`NHWC`", "`NCHW`", calls="ops.ResizeNearestNeighborV2"
)
seeded_primitives_restart = until(
    "2.2", "A seeded random Primitive, called again", "the same numbers", "the next numbers"
)

# Tensor methods.

max_returns_indices = since(
    "2.5",
    "`x.max(1)` and `x.min(1)` outside a graph",
    "values",
    "values and indices",
    calls="x.max(_) x.max(_,_) x.min(_) x.min(_,_)",
    only="eager",
)
argmax_method_takes_last_axis = since(
    "2.5", "`x.argmax()` in a graph", "flattened", "along the last axis", calls="x.argmax()", only="graph"
)
transpose_swaps = since(
    "2.5",
    "`x.transpose(a, b)` outside a graph",
    "a whole permutation",
    "swaps two axes",
    calls="x.transpose(_,_)",
    only="eager",
)
repeat_tiles = since("2.6", "`x.repeat(2)`", "repeats each element", "tiles", calls="x.repeat(_) x.repeat(_,_)")
squeeze_skips_long_axes = since("2.5", "`x.squeeze(0)` on a longer axis", "raises", "does nothing")
item_returns_number = since("2.3", "`x.item()`", "a tensor", "a number", calls="x.item()")
index_add_method_writes = until(
    "2.7", "`x.index_add(dim, index, source)`", "changes `x`", "a new tensor", calls="x.index_add(_,_,_)"
)
bernoulli_method_reads_tensor = since(
    "2.6", "`x.bernoulli()`", "probability 0.5", "`x` holds the probabilities", calls="x.bernoulli()"
)

# Aliasing.

views_share_writes = since(
    "2.2",
    "A write to a view or its source, outside a graph",
    "only one to `a[i]` reaches `a`",
    "reaches both, unless its index is a mask or a list",
    only="eager",
)
reshaping_gives_views = since(
    "2.3", "`reshape`, `squeeze`, `split`, `slice`, `unstack` and `diagonal`", "copies", "views"
)
graphs_have_more_views = since(
    "2.8", "`mint.permute`, `unsqueeze`, `unbind` and `broadcast_to` in a graph", "copies", "views", only="graph"
)
tensor_of_a_tensor_is_a_view = since("2.7", "`Tensor(x)` of a tensor", "a copy", "a view")
idle_dropout_is_a_view = since("2.7", "`mint.nn.functional.dropout` at a rate of 0", "a copy", "a view", only="eager")
augmented_assignment_writes = since(
    "2.8", "`a += 1` in a graph", "rebinds `a`", "changes the tensor, the caller's too", only="graph"
)

# Graphs.

graphs_change_member_containers = since(
    "2.3",
    "A member list or dict that a graph changes",
    "is as it was afterwards",
    "keeps what `extend`, `insert` and `reverse` did; outside, a stored item is seen",
)
graphs_compile_plain_methods = since(
    "2.2.11", "In a graph, a method of a class that is no Cell or `jit_class`", "has Python's meanings", "is compiled"
)
constexpr_uses_share_results = until("2.9", "A `constexpr` that a graph uses twice", "runs once", "runs for each use")

# Gradients.

graphs_merge_ready_made_gradients = since(
    "2.3", "A gradient function that was made outside a graph, inside it", "runs its own forward pass", "shares one"
)
keeps_several_forward_passes = since(
    "2.3", "Eager code keeps the forward pass of", "the last Cell with `set_grad()`", "each such Cell"
)
value_and_grad_reuses_a_pass = since(
    "2.9", "Eager `value_and_grad` after a call of such a Cell", "runs it again", "reuses its pass"
)
frozen_weights_get_zeros = since(
    "2.0", "A frozen Parameter in `weights`, outside a graph", "its gradient", "zeros", only="eager"
)
registered_bprops_replace_built_in = until(
    "2.0", "`bprop_getters.register` for a built-in Primitive", "replaces its gradient", "has no effect"
)
clamp_has_full_slope_at_a_bound = since("2.3", "The slope of `clamp` at a bound", "0.5", "1")
ranking_loss_has_full_slope_at_the_margin = since("2.7", "The slope of `margin_ranking_loss` at the margin", "0.5", "1")
bce_labels_get_gradients = since("2.3", "The labels of `binary_cross_entropy`", "get zeros", "get their gradient")
assign_add_passes_gradients = since(
    "2.7", "The result of `assign_add` and `assign_sub`", "has no gradient", "has that of the sum or the difference"
)
ties_go_to_the_first_operand = until(
    "2.0",
    "The gradient at a tie in `maximum`, `minimum`, a clip or `LeakyReLU`",
    "goes to the first operand; `LeakyReLU` has slope `alpha` at 0",
    "is shared",
)
max_method_shares_ties = until(
    "2.0", "The gradient at a tie in `x.max(axis)` and `x.min(axis)`", "is shared", "goes to the first"
)
vjp_takes_cotangent = until(
    "2.0", "`ops.vjp`", "takes the cotangent, and gives gradients", "gives a function", calls="ops.vjp"
)
graphs_skip_hooks = until("2.7", "A Cell's hooks in a graph", "do not run", "run", only="graph")
forward_hooks_take_the_cell = since(
    "2.3",
    "A Cell's forward hook gets",
    "its name",
    "the Cell",
    calls="x.register_forward_pre_hook(_) x.register_forward_hook(_)",
)
backward_hooks_take_the_cell = since(
    "2.4",
    "A Cell's backward hook gets",
    "its name, and then the outputs' gradients",
    "the Cell, and then the inputs' gradients",
    calls="x.register_backward_hook(_)",
)
backward_hooks_span_forward_hooks = since(
    "2.7", "A backward hook beside a forward hook sees the gradients of", "`construct` alone", "both together"
)

# Parameters and layers.

set_data_takes_any_shape = since("2.5", "`set_data` with another shape", "raises", "takes it")
set_data_narrows = since("2.7", "`set_data` with a wider type", "raises", "converts")
numbers_unnamed_parameters = since("2.7", "An unnamed Parameter", "`Parameter`", "`Parameter#7`")
angle_bracket_repr = until("2.6", "A printed Cell", "`ReLU<>`", "`ReLU()`")
cell_has_state_dict = since(
    "2.6", "A mixin's `state_dict`, `buffers` and the like", "are called", "are hidden by Cell's own"
)
cell_has_to = since("2.10", "A mixin's `to` and `to_empty`", "are called", "are hidden by Cell's own")
fan_in_initialization = since(
    "2.1",
    "The default weights of `Dense` and convolutions",
    "normal with deviation 0.01; zero bias",
    "uniform within 1/sqrt(fan_in)",
)
unbiased_moving_variance = since("2.5", "The moving variance of batch normalization", "biased", "unbiased")
mint_group_norm_has_gamma = since(
    "2.4", "The Parameters of `mint.nn.GroupNorm`", "no such layer; here `weight`, `bias`", "`gamma`, `beta`"
)
mint_group_norm_has_weight = since(
    "2.5",
    "The Parameters of `mint.nn.GroupNorm`",
    "`gamma`, `beta` in 2.4",
    "`weight`, `bias`",
    calls="mint.nn.GroupNorm",
)
bce_loss_keeps_elements = until("2.0", "`nn.BCELoss()`", "no reduction", "the mean", calls="nn.BCELoss")
smoothing_ignores_weights = until(
    "2.0",
    "The uniform part of a cross entropy with `label_smoothing`",
    "has no class weights; its mean counts ignored labels",
    "is weighted like the rest",
)
prelu_clamps_slopes = until(
    "2.0", "`nn.PReLU` with a negative slope", "takes it as 0, and stores that in training", "uses it"
)
transposed_conv_lacks_output_padding = until(
    "2.0", "The seventh argument of `nn.Conv2dTranspose`", "`dilation`", "`output_padding`"
)
output_padding_needs_no_bias = until(
    "2.1", "The `output_padding` of `nn.Conv2dTranspose` with a bias", "dropped", "kept"
)
transformer_calls_dense_linear = until(
    "2.2",
    "A Transformer's feed-forward layers",
    "`linear1`, `linear2`",
    "`dense1`, `dense2`",
    calls="nn.TransformerEncoderLayer nn.TransformerDecoderLayer nn.Transformer",
)
transformer_rebuilds_layers = since(
    "2.2",
    "The layers of a Transformer stack",
    "copies of the given one",
    "one layer, built anew from its settings, in every place: the weights are tied",
    calls="nn.TransformerEncoder nn.TransformerDecoder",
)
transformer_unties_layers = since(
    "2.4",
    "The layers of a Transformer stack",
    "tied, from 2.2 on",
    "copies of the one that is built anew",
    calls="nn.TransformerEncoder nn.TransformerDecoder nn.Transformer",
)

# Training.

ranks_are_known_before_init = since(
    "2.6",
    "`get_rank` and `get_group_size` before `init`",
    "raise; in `mint`, -1",
    "`RANK_ID` and `RANK_SIZE`, or 0 and 1",
)
starts_in_graph_mode = release.starts_in_graph_mode
sinks_by_default = until("2.0", "`dataset_sink_mode` by default", "True", "False")
sink_takes_steps = until(
    "2.0", "The third argument of `data_sink`", "`steps`, before `sink_size`", "`sink_size`", calls="data_sink"
)
sgd_ignores_group_decay = until(
    "2.0", "The `weight_decay` of a group in `SGD`", "is ignored for the optimizer's own", "is used"
)
adam_always_keeps_vhat = until(
    "2.0",
    "The state of `Adam`",
    "always has `vhat`; the powers have shape `(1,)`",
    "has it with `use_amsgrad`; scalars",
)
o1_lowers_layers_only = until(
    "2.0",
    'The `amp` level `"O1"` runs in float16',
    "`Dense` and convolution layers",
    "also `MatMul` and others",
)
sgd_decays_everything = until("2.2.14", "`SGD` decays `gamma` and `beta`", "yes", "no", calls="nn.SGD")
counts_every_step = since("2.2", "`global_step` advances", "under a schedule", "always")
rate_is_zero_past_the_end = until("2.2", "An update after a list of rates has run out", "has rate 0", "raises")
auto_amp_level_follows_the_device = until(
    "2.4", 'The `amp` level `"auto"`', "O2 on a GPU, O3 on Ascend", "chosen by operator"
)

# Checkpoints.

loading_returns_one_list = until("2.0", "`load_param_into_net` returns", "one list", "two lists")
checkpoint_suffix_needs_dot = until("2.4", 'Saving to `"myckpt"`', "`myckpt.ckpt`", "`myckpt`")
scalars_are_stored_with_a_zero = until("2.3", "The shape that a `.ckpt` file gives a scalar", "`(0,)`", "`()`")

# Data.

padding_pair_is_before_and_after = until("2.0", "An image's `padding=(a, b)`", "`a` left and top", "`a` left and right")
shards_ignore_seed = until("2.0", "The shuffle of a dataset's shards", "ignores the seed", "follows it")
batch_info_counts_repeats = until(
    "2.2", "`BatchInfo.get_epoch_num` under a later `repeat`", "counts each pass", "counts epochs"
)
samplers_are_read_ahead = until(
    "2.5", "A sampler of your own", "is read to find its length as the dataset is made", "has the length of `__len__`"
)
files_bound_a_sampler = until(
    "2.6", "The length of your sampler over a source of files", "the number of rows there", "its own"
)
one_pillow_step_decides_compose = since(
    "2.2",
    "A `Compose` that is called directly passes PIL images along",
    "only if no step needs arrays",
    "if any step needs Pillow",
)
histograms_add_channel_axis = until("2.3", "`Equalize` or `AutoContrast` of an [H, W] array", "[H, W, 1]", "[H, W]")
pillow_gamma_rounds = until("2.3", "`AdjustGamma` of a PIL image", "rounds", "truncates")
record_bytes_are_uint8 = until(
    "2.3",
    "A MindRecord's `bytes` field in `MindDataset` and `save`",
    "a uint8 vector",
    "one string of bytes; `save` stores uint8 as int32",
)
record_shards_are_blocks = until("2.6", "A shard of a `MindDataset`", "a run of consecutive rows", "every n-th row")
record_writers_cast_arrays = until(
    "2.3", "`FileWriter`, given an array that is not of its field's type", "casts it", "leaves the row out"
)
record_writers_return_status = until(
    "2.3", "The methods of `FileWriter` and the converters return", "`SUCCESS`", "None"
)
example_bytes_are_padded = until(
    "2.3", "Several strings in one uint8 column of a TFRecord `Schema`", "padded with spaces to one length", "joined"
)

# Rewriting.

rewrite_single_assignment = until(
    "2.1",
    "The nodes of `rewrite`",
    "assign each variable once; `replace` rewires",
    "keep the variables' names; there is ControlFlow",
)
