"""What in a program depends on the release that it was written for, and which release that seems to be."""

import ast
import dataclasses
import re
from collections.abc import Iterable

from ms_compat._core import release
from ms_compat.porting._source import ROOTS, called_name, root_of
from ms_compat.porting._uses import Scope

_METHODS = {
    "transpose": (range(2, 3), "transpose_swaps", "swaps two axes", "takes a whole permutation"),
    "max": (range(1, 3), "max_returns_indices", "gives values and indices", "gives values"),
    "min": (range(1, 3), "max_returns_indices", "gives values and indices", "gives values"),
    "repeat": (range(1, 3), "repeat_tiles", "tiles the tensor", "repeats each element"),
    "item": (range(1), "item_returns_number", "gives a number", "gives a tensor"),
    "index_add": (range(3, 4), "index_add_method_writes", "changes the tensor", "gives a new tensor"),
    "bernoulli": (range(1), "bernoulli_method_reads_tensor", "takes the tensor as probabilities", "uses 0.5"),
    **dict.fromkeys(
        ("register_forward_pre_hook", "register_forward_hook", "register_backward_hook"),
        (range(1, 2), "hooks_take_the_cell", "passes the Cell to the hook", "passes its name"),
    ),
}
"""For a method: how many positional arguments it has, the field of `Release`, and its meaning if that is set or not."""

_FUNCTIONS = {
    "nn.SGD": ("sgd_decays_everything", "decays gamma and beta too", "does not decay gamma and beta"),
    "nn.BCELoss": ("bce_loss_keeps_elements", "has no reduction by default", "takes the mean"),
    "ops.arange": ("arange_keeps_tensor_types", "keeps the type of a tensor argument", "gives int64 or float32"),
    "ops.clamp": ("clamp_promotes", "promotes its arguments", "casts the bounds"),
    "ops.cumprod": ("cumprod_casts_first", "gives int64 for integers", "keeps their type"),
    "ops.where": ("where_casts_numbers", "casts a number to the other choice's type", "promotes"),
    "ops.Eps": ("eps_is_machine_epsilon", "is the machine epsilon", "is 2**-16"),
    "ops.IsClose": ("is_close_equates_nans", "equates NaNs by default", "does not"),
    "ops.interpolate": ("interpolate_takes_roi", "takes a region first, and aligns the corners", "takes a size"),
    "ops.median": ("median_takes_global_flag", "takes a flag first", "takes an axis"),
    "ops.norm": ("norm_takes_axis_first", "takes an axis first", "takes an order"),
    "ops.split": ("split_takes_count", "takes an axis and a count", "takes a length and an axis"),
    "ops.std": ("std_returns_mean", "gives the mean too", "does not"),
    **dict.fromkeys(
        ("ops.max", "ops.min"), ("extremum_index_comes_first", "gives indices first", "gives values first")
    ),
    **dict.fromkeys(
        ("ops.argmax", "ops.argmin"), ("argmax_defaults_to_last_axis", "defaults to the last axis", "flattens")
    ),
    **dict.fromkeys(
        ("ops.dropout", "ops.dropout2d", "ops.dropout3d"), ("dropout_returns_mask", "gives the mask too", "does not")
    ),
    **dict.fromkeys(
        ("nn.TransformerEncoderLayer", "nn.TransformerDecoderLayer", "nn.Transformer"),
        ("transformer_calls_dense_linear", "names its weights linear1 and linear2", "names them dense1 and dense2"),
    ),
}

_SIGNS = {
    ("1.10",): r"compression|nn\.(transformer|GlobalBatchNorm|MultiHeadAttention)"
    r"|ops\.(IsInstance|IsSubClass|SameTypeShape|isinstance_|issubclass_|same_type_shape|ms_hybrid)",
    ("2.0", "1.10"): r"(common\.api\.)?ms_(function|class)|nn\.(ResizeBilinear|TensorArray)"
    r"|ops\.(ResizeBilinear|ReLUV2|BNTrainingReduce|BNTrainingUpdate)"
    r"|dataset\.(vision|transforms)\.(c|py)_transforms|dataset\.GraphData",
    ("2.10", "2.0"): r"jit|jit_class|grad|value_and_grad|vmap|train\.metrics|nn\.(MultiheadAttention|Upsample)",
    ("2.10",): r"mint|runtime|hal|device_context|experimental\.optim|nn\.(Linear|CellDict)|set_device|from_numpy"
    r"|bfloat16|Generator|manual_seed|lazy_inline|recompute",
}
"""Names that only these releases have."""


@dataclasses.dataclass(frozen=True, order=True)
class Difference:
    """A call, the field of `Release` that decides its meaning, and that meaning if the field is set or not."""

    call: str
    field: str
    if_set: str
    otherwise: str

    def divides(self, releases: Iterable[str]) -> bool:
        return len({self._is_set(key) for key in releases}) > 1

    def _is_set(self, key: str) -> bool:
        return bool(getattr(release.RELEASES[key][0], self.field))

    def __str__(self) -> str:
        having, others = (" and ".join(k for k in release.RELEASES if self._is_set(k) is on) for on in (True, False))
        return f"{self.call} {self.if_set} in {having}, but {self.otherwise} in {others}"


def difference_in(call: ast.Call, scope: Scope) -> Difference | None:
    """A method is known by its name and arguments alone, so its owner may turn out to be no Tensor."""
    meanings = scope.meanings(call.func)
    for name in meanings:
        if isinstance(name, str) and root_of(name) in ROOTS and (short := _short(name)) in _FUNCTIONS:
            return Difference(short, *_FUNCTIONS[short])
    method = called_name(call)
    if meanings or not isinstance(call.func, ast.Attribute) or method not in _METHODS:
        return None
    counts, *difference = _METHODS[method]
    is_plain = len(call.args) in counts and not any(keyword.arg in ("axis", "keepdims") for keyword in call.keywords)
    if not is_plain or _is_foreign(call.func.value, scope):
        return None
    return Difference(f"x.{method}({'...' * bool(call.args)})", *difference)


def possible_releases(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The releases that have all these names, newest first, and the names that tell. If none has, any is possible."""
    possible, telling = list(release.RELEASES), []
    ordered = sorted(names)
    for holders, pattern in _SIGNS.items():
        if found := [name for name in ordered if re.fullmatch(pattern, _short(name))]:
            possible = [key for key in possible if key in holders]
            telling += found
    return (possible, telling) if possible else (list(release.RELEASES), [])


def _short(name: str) -> str:
    return re.sub(r"^ops\.(operations|functional)\.", "ops.", name.partition(".")[2])


def _is_foreign(owner: ast.expr, scope: Scope) -> bool:
    """Whether `owner` plainly comes from NumPy or another library."""
    if not isinstance(owner, ast.Call):
        return False
    libraries = {root_of(name) for name in scope.meanings(owner.func) if isinstance(name, str)}
    return called_name(owner) in ("asnumpy", "numpy") or bool(libraries - set(ROOTS))
