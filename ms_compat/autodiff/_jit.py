"""`jit`, which runs a function eagerly with the meanings that its calls have in a graph."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from ms_compat._core import release
from ms_compat._core.errors import api, keywords, summarize
from ms_compat._core.graph import call_as_graph

_COMPILER_OPTIONS = (
    "input_signature", "hash_args", "jit_config", "compile_once", "mode", "capture_mode", "jit_level", "dynamic",
    "fullgraph", "backend", "disable_format_transform", "exec_order", "ge_options", "infer_boost",
)  # fmt: skip


class JitConfig:
    """Options of MindSpore's graph compiler. They have no effect here."""

    def __init__(
        self,
        jit_level: str = "",
        exc_mode: str = "auto",
        jit_syntax_level: str = "",
        debug_level: str = "RELEASE",
        infer_boost: str = "off",
        **kwargs: Any,
    ) -> None:
        levels = {"jit_level": jit_level, "jit_syntax_level": jit_syntax_level, "debug_level": debug_level}
        self.jit_config_dict = {**levels, "exc_mode": exc_mode, "infer_boost": infer_boost, **kwargs}


@keywords(function="fn")
@api
def jit(
    fn: Callable[..., Any] | None = None,
    input_signature: Any = None,
    hash_args: Any = None,
    jit_config: JitConfig | None = None,
    **options: Any,
) -> Any:
    """Mark `fn` as a graph, or without `fn`, return a decorator that does. The options only tune a compiler."""
    if unknown := sorted(options.keys() - _COMPILER_OPTIONS):
        raise ValueError(f"there is no option named {unknown[0]!r}.")
    if fn is None:
        return jit
    if not callable(fn):
        raise TypeError(f"'fn' must be callable, but got {summarize(fn)}.")

    @functools.wraps(fn, updated=())
    def graph(*args: Any, **kwargs: Any) -> Any:
        return call_as_graph(fn, args, kwargs)

    return graph


def ms_function(*args: Any, **kwargs: Any) -> Any:
    """The older name of `jit`."""
    release.note_removed("ms_function")
    return jit(*args, **kwargs)
