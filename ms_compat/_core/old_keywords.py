"""The keyword names of MindSpore 1.x. They are looked up only after a call has failed, so other calls pay nothing."""

import inspect
from collections.abc import Callable
from typing import Any

_LEADING_NAMES = {
    "a": "svd",
    "input_data x1 x2": "addcdiv addcmul",
    "input_x": """adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d adaptive_max_pool2d
        concat diag flatten ones_like permute sigmoid squeeze stack tanh tile trunc""",
    "input_x grid interpolation_mode": "grid_sample",
    "input_x input_shape": "reshape",
    "input_x p dim": "renorm",
    "self axis1 axis2": "swapaxes",
    "self power": "pow",
    "inputs": "cross_entropy narrow",
    "inputs num_sample": "multinomial",
    "logits labels": "smooth_l1_loss",
    "n m t": "eye",
    "self x": "bitwise_and bitwise_or bitwise_xor ger",
    "shape type": "ones",
    "start": "lerp",
    "start limit delta": "range",
    "start stop num": "linspace",
    "theta output_size": "affine_grid",
    "x": """abs acos acosh adaptive_max_pool3d all any atan baddbmm bernoulli broadcast_to ceil cos cosh cummax cummin
        det erf erfc exp exp2 expm1 floor isreal log log10 log1p log2 logical_not logit logsumexp masked_select
        neg nonzero pdist prod relu rot90 round sin sinh slogdet square tan unique unique_consecutive""",
    "x axis keep_dims": "amax amin",
    "x y": """add add_scaled atan2 bitwise_and bitwise_or bitwise_xor cdist div equal logical_and logical_or mul pow sub
        subtract xlogy""",
    "x1 x2": "dot ger logaddexp logaddexp2 matmul outer",
}
"""The names that 1.x gives the first parameters of these bodies."""


def with_new_keywords(body: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any] | None:
    """The keywords of a call that `body` refused, renamed so that it takes them. None if they are not those of 1.x."""
    for names, bodies in _LEADING_NAMES.items() if kwargs else ():
        if body.__name__ in bodies.split():
            signature = inspect.signature(body)
            new = dict(zip(names.split(), signature.parameters, strict=False))
            renamed = {new.get(name, name): value for name, value in kwargs.items()}
            if len(renamed) == len(kwargs) and _binds(signature, args, renamed) and not _binds(signature, args, kwargs):
                return renamed
    return None


def _binds(signature: inspect.Signature, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    try:
        signature.bind(*args, **kwargs)
    except TypeError:
        return False
    return True
