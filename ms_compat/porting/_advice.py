"""What in a program depends on the release that it was written for, and which release that seems to be."""

import ast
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
    "ops.arange": ("arange_keeps_tensor_types", "keeps the type of a tensor argument", "gives int64 or float32"),
    "ops.clamp": ("clamp_promotes", "promotes its arguments", "casts the bounds"),
    "ops.cumprod": ("cumprod_casts_first", "gives int64 for integers", "keeps their type"),
    "ops.where": ("where_casts_numbers", "casts a number to the other choice's type", "promotes"),
    "ops.Eps": ("eps_is_machine_epsilon", "is the machine epsilon", "is 2**-16"),
    "ops.IsClose": ("is_close_equates_nans", "equates NaNs by default", "does not"),
    **dict.fromkeys(
        ("nn.TransformerEncoderLayer", "nn.TransformerDecoderLayer", "nn.Transformer"),
        ("transformer_calls_dense_linear", "names its weights linear1 and linear2", "names them dense1 and dense2"),
    ),
}

_SIGNS = {
    "2.0": r"(common\.api\.)?ms_(function|class)"
    r"|(nn|ops|ops\.operations)\.(ResizeBilinear|ReLUV2|MatInverse|MatDet|Norm)"
    r"|dataset\.(vision|transforms)\.(c|py)_transforms|dataset\.GraphData|parallel\._transformer",
    "2.10": r"mint|runtime|hal|device_context|experimental\.optim|nn\.Linear|set_device|tensor|from_numpy|bfloat16"
    r"|Generator|manual_seed|lazy_inline|recompute|_no_grad",
}
"""Names that one of these releases has and the other lacks."""


def advice_on(call: ast.Call, scope: Scope) -> str | None:
    """A method is known by its name and arguments alone, so its owner may turn out to be no Tensor."""
    meanings = scope.meanings(call.func)
    for name in meanings:
        if isinstance(name, str) and root_of(name) in ROOTS:
            short = re.sub(r"^ops\.(operations|functional)\.", "ops.", name.partition(".")[2])
            if short in _FUNCTIONS:
                return _contrast(short, *_FUNCTIONS[short])
    method = called_name(call)
    if meanings or not isinstance(call.func, ast.Attribute) or method not in _METHODS:
        return None
    counts, *difference = _METHODS[method]
    if len(call.args) not in counts or any(keyword.arg in ("axis", "keepdims") for keyword in call.keywords):
        return None
    return (
        None
        if _is_foreign(call.func.value, scope)
        else _contrast(f"x.{method}({'...' * bool(call.args)})", *difference)
    )


def suggest_release(names: Iterable[str]) -> tuple[str | None, list[str]]:
    """The release that some of the names point to, unless others point elsewhere, and those names."""
    paths = sorted({name.partition(".")[2] for name in names})
    found = {
        key: signs
        for key, pattern in _SIGNS.items()
        if (signs := [f"mindspore.{path}" for path in paths if re.fullmatch(pattern, path)])
    }
    return next(iter(found.items())) if len(found) == 1 else (None, [])


def _contrast(call: str, field: str, if_set: str, otherwise: str) -> str:
    having = [key for key, (eager, _) in release.RELEASES.items() if getattr(eager, field)]
    others = [key for key in release.RELEASES if key not in having]
    return f"{call} {if_set} in {' and '.join(having)}, but {otherwise} in {' and '.join(others)}"


def _is_foreign(owner: ast.expr, scope: Scope) -> bool:
    """Whether `owner` plainly comes from NumPy or another library."""
    if not isinstance(owner, ast.Call):
        return False
    libraries = {root_of(name) for name in scope.meanings(owner.func) if isinstance(name, str)}
    return called_name(owner) in ("asnumpy", "numpy") or bool(libraries - set(ROOTS))
