"""`mindspore.nn.utils`."""

from __future__ import annotations

import contextlib


def no_init_parameters() -> contextlib.AbstractContextManager[None]:
    """MindSpore puts off the initializers of a network built in this block. Here they run at once."""
    return contextlib.nullcontext()
