"""`mindspore.nn.utils`."""

from __future__ import annotations

import contextlib

from ms_compat._core.state import override


def no_init_parameters() -> contextlib.AbstractContextManager[None]:
    """The Parameters made in this block say `has_init` until they are read. As anywhere, they are not drawn before."""
    return override(defers_init=True)
