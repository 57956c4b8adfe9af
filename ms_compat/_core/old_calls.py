"""Calls as MindSpore 1.x spells them: other keyword names, other defaults, or another signature altogether."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ms_compat._core import release

F = TypeVar("F", bound=Callable[..., Any])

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


def either(body: F, old: Callable[..., Any], field: str = "", looks_old: Callable[..., bool] | None = None) -> F:
    """`body`, which passes a call on to `old` if that is in the form of 1.x.

    A keyword that only one of them has tells which form it is, and so may `looks_old(*args)`. Otherwise `field` of the
    release does.
    """
    new_names = {*inspect.signature(body).parameters, *getattr(body, "keyword_aliases", ())}
    old_names = set(inspect.signature(old).parameters)
    only_old, only_new = old_names - new_names, new_names - old_names

    @functools.wraps(body)
    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs and not only_new.isdisjoint(kwargs):
            return body(*args, **kwargs)
        if (kwargs and not only_old.isdisjoint(kwargs)) or (looks_old and looks_old(*args)):
            release.note_removed(f"{body.__name__}({', '.join(inspect.signature(old).parameters)})", "1.10")
        elif not (field and getattr(release.current(), field)):
            return body(*args, **kwargs)
        return old(*args, **kwargs)

    return cast(F, call)


def old_defaults(field: str, **defaults: Any) -> Callable[[F], F]:
    """Use these defaults instead of the signature's, if `field` of the release is set."""

    def decorate(body: F) -> F:
        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if getattr(release.current(), field):
                given = inspect.signature(body).bind_partial(*args, **kwargs).arguments
                kwargs.update({name: value for name, value in defaults.items() if name not in given})
            return body(*args, **kwargs)

        return cast(F, call)

    return decorate


def keyword_only_if(field: str, name: str) -> Callable[[F], F]:
    """Let positional arguments skip the parameter `name`, which 1.x lacks, if `field` of the release is set."""

    def decorate(body: F) -> F:
        @functools.wraps(body)
        def call(*args: Any, **kwargs: Any) -> Any:
            if getattr(release.current(), field):
                parameters = inspect.signature(body).parameters
                if len(args) > (position := list(parameters).index(name)):
                    args = (*args[:position], kwargs.pop(name, parameters[name].default), *args[position:])
            return body(*args, **kwargs)

        return cast(F, call)

    return decorate


def _binds(signature: inspect.Signature, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    try:
        signature.bind(*args, **kwargs)
    except TypeError:
        return False
    return True
